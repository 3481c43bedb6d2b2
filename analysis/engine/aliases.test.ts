import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

const MAKE = `
  void* make() { void* block; OR_EXIT(cudaMalloc(&block, 8)); return block; }
  struct Ends { void *head, *tail; };`;

function sourceWith(body: string): string {
  return `${MAKE}\nvoid run(Ends& ends, Table& table, bool isHead) { ${body} \n}`;
}

describe("a handle is not lost", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        "void*& end = isHead ? ends.head : ends.tail; end = make();",
        "auto& slot = table.slot(3); slot = make();",
        "cudaStream_t& lane = laneOf(table); OR_EXIT(cudaStreamCreate(&lane));",
        "for (auto& [key, block] : table) block = make();",
        "auto& [head, tail] = ends; head = make();",
      ],
      "through a reference: %s",
      sourceWith,
    ),
  );

  testFindings(
    PATH_RULES,
    casesFor(
      [
        "Ends own{make(), make()}; auto [head, tail] = own; cudaFree(head); cudaFree(tail);",
        "std::vector<std::pair<void*, int>> all; all.push_back({make(), 1}); for (auto [block, size] : all) cudaFree(block);",
        "std::vector<std::pair<int, void*>> all; all.emplace_back(1, make()); for (auto& [size, block] : all) cudaFree(block);",
        "struct Own { void* block; int size; }; std::vector<Own> all; all.push_back({make(), 1}); for (auto [block, size] : all) cudaFree(block);",
        "std::map<int, Ends> all; all[1] = {make(), nullptr}; for (auto& [key, own] : all) cudaFree(own.head);",
      ],
      "in a structured binding: %s",
      sourceWith,
    ),
  );

  testFindings(
    PATH_RULES,
    casesFor(
      [
        "std::span<char> bytes((char*)make(), 8); cudaFree(bytes.data());",
        "auto view = thrust::device_pointer_cast((int*)make()); cudaFree(view.get());",
        "std::vector<void*> all{make()}; for (void* block : std::views::reverse(all)) cudaFree(block);",
        "std::vector<void*> all{make()}; std::erase_if(all, [](void* block) { cudaFree(block); return true; });",
        "std::list<void*> own; own.push_back(make()); std::list<void*>& all = table.all; all.splice(all.end(), own);",
        "table.adopt<1>(make());",
      ],
      "behind the standard library or a template: %s",
      sourceWith,
    ),
  );
});

describe("a handle is lost all the same", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        "const auto& block = make(); cudaMemset(block, 0, 8);",
        "Ends own{make(), make()}; auto [head, tail] = own; cudaFree(head);",
        "std::vector<std::pair<void*, void*>> all; all.emplace_back(make(), make()); for (auto [one, two] : all) cudaFree(one);",
        "std::span<char> bytes((char*)make(), 8); cudaMemset(bytes.data(), 0, 8);",
        "std::vector<void*> all{make()}; std::erase_if(all, [](void* block) { return block == nullptr; });",
        "void* block = make(); cudaFree(table.other());",
        "int* cells = (int*)make(); thrust::fill(thrust::device, cells, cells + 2, 0);",
        "cudaStream_t lane; cudaStreamCreate(&lane); thrust::sort(thrust::cuda::par.on(lane), table.first, table.last);",
        'void* block = make(); fmt::print("{}", block);',
      ],
      "in %s",
      (body) => sourceWith(`${body} // expect: leak`),
    ),
  );
});

describe("a dynamic_cast", () => {
  testFindings(PATH_RULES, {
    "may give null for an object that is there": `
      void copies(Index* index) {
        if (!index || dynamic_cast<GpuIndex*>(index)) return;
        void* block;
        cudaMalloc(&block, 8); // expect: leak
      }
      void inStep(Index* index) {
        void* block = nullptr;
        if (dynamic_cast<GpuIndex*>(index)) cudaMalloc(&block, 8);
        if (dynamic_cast<GpuIndex*>(index)) cudaFree(block);
      }
      void deletes() { Index* index = new GpuIndex; cudaDeviceSynchronize(); delete dynamic_cast<GpuIndex*>(index); }`,
  });
});
