import { diff } from "../../../test/support/marked-diff";
import { casesFor, testFindings, testFixes } from "../../../test/support/rule-cases";

function owner(method: string, constructor = "OR_EXIT(cudaStreamCreate(&lane));"): string {
  return `
    struct Queue {
      Queue() { ${constructor} }
      ~Queue() { cudaStreamDestroy(lane); }
      void close() { cudaStreamDestroy(lane); }
      ${method}
      cudaStream_t lane;
    };`;
}

testFindings(["member-leak"], {
  "a move assignment that drops its own handle": owner(`Queue& operator=(Queue&& other) {
    lane = other.lane; // expect: member-leak
    other.lane = nullptr;
    return *this;
  }`),
  "a setter that drops what the constructor made": owner(
    "void setLane(cudaStream_t other) { lane = other; } // expect: member-leak",
  ),
  "quiet for a setter that gives the member its first handle": owner(
    "void setLane(cudaStream_t other) { lane = other; }",
    "",
  ),
  ...casesFor(
    ["cudaStreamDestroy(lane);", "close();", "this->~Queue();", "assert(!lane);", "auto old = lane;"],
    "quiet for a move assignment that starts with %s",
    (first) => owner(`Queue& operator=(Queue&& other) { ${first} lane = other.lane; other.lane = 0; return *this; }`),
  ),
  "a field that the destroy function forgets, of a struct that is kept under an id": {
    "grid.h":
      "struct Grid { int *starts, *ends; }; int remember(Grid grid); Grid recall(int id); void* onDevice(); void drop(void*);",
    "gpu.cu":
      "void* onDevice() { void* block; cudaMalloc(&block, 8); return block; } void drop(void* block) { cudaFree(block); }",
    "cpu.cpp": "void* onDevice() { return NULL; } void drop(void* block) {}",
    "grid.cpp": `#include "grid.h"
      int createGrid() {
        Grid grid;
        grid.starts = (int*)onDevice();
        grid.ends = (int*)onDevice(); // expect: member-leak
        return remember(grid);
      }
      void destroyGrid(int id) { Grid grid = recall(id); drop(grid.starts); }`,
  },
  "a wrapper that fills two fields with one handle, of which the destroy function releases one": `
    struct Link { void *view, *mapped; };
    struct Peer { void* link; };
    static void mapPeer(bool isLocal, void* direct, void** view, void** mapped) {
      if (isLocal) { *view = direct; *mapped = NULL; return; }
      OR_EXIT(cudaMalloc(view, 8));
      *mapped = *view;
    }
    void connectPeer(Peer* peer, bool isLocal, void* direct) {
      struct Link* link = (struct Link*)peer->link;
      mapPeer(isLocal, direct, &link->view, &link->mapped);
    }
    void freePeer(Peer* peer) { struct Link* link = (struct Link*)peer->link; cudaFree(link->mapped); }`,
  "a member that two methods fill is reported once": `
    struct Queue {
      void start() { OR_EXIT(cudaStreamCreate(&lane)); } // expect: member-leak
      void restart() { OR_EXIT(cudaStreamCreate(&lane)); }
      cudaStream_t lane;
    };`,
});

testFixes({
  "a move assignment swaps the handles": diff`
 #include <cuda_runtime.h>
+
+#include <utility>
 
 struct Queue {
   Queue(const Queue&) = delete;
   ~Queue() { cudaStreamDestroy(lane); }
   Queue& operator=(Queue&& other) {
-    lane = other.lane;
-    other.lane = nullptr;
+    std::swap(lane, other.lane);
     return *this;
   }
   cudaStream_t lane;
 };
`,
});
