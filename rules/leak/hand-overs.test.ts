import { describe, it } from "vitest";
import { expectPaths } from "../../test/support/leak-rules";

describe("a smart pointer to a handle", () => {
  it("leaves the handle to a deleter of its own", () =>
    expectPaths(`
      using Lane = std::unique_ptr<cudaStream_t, LaneDeleter>;
      Lane open() {
        Lane lane(new cudaStream_t);
        if (cudaStreamCreate(lane.get()) != cudaSuccess) lane.reset();
        return lane;
      }
      bool uses() { auto lane = open(); if (!lane) return false; OR_THROW(cudaStreamSynchronize(*lane)); return true; }
      void shares() {
        std::shared_ptr<cudaEvent_t> done(new cudaEvent_t, endEvent);
        OR_THROW(cudaEventCreate(done.get()));
      }
      void resets() { Lane lane; lane.reset(new cudaStream_t); OR_THROW(cudaStreamCreate(lane.get())); }
      void adopts() { auto* raw = new cudaStream_t; cudaStreamCreate(raw); Lane lane(raw); }`));

  it("frees only the handle's own few bytes without one", () =>
    expectPaths(`
      void plain() {
        std::unique_ptr<cudaStream_t> lane(new cudaStream_t);
        cudaStreamCreate(lane.get()); // expect: leak
      }`));
});

describe("a capture that is paused", () => {
  it("gets its graph back when it goes on", () =>
    expectPaths(`
      void resume(cudaGraph_t graph) { cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, mode); }
      void pauses() { cudaGraph_t graph; cudaStreamEndCapture(stream, &graph); resume(graph); }
      void inPlace() {
        cudaGraph_t graph;
        cudaStreamEndCapture(stream, &graph);
        cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, mode);
      }
      void fills() {
        cudaGraph_t graph;
        cudaGraphCreate(&graph, 0); // expect: leak
        cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, mode);
        cudaStreamEndCapture(stream, &graph);
      }`));
});
