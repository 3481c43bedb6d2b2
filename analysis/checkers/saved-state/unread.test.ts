import { testFindings } from "../../../test/support/rule-cases";

testFindings(["state-not-restored"], {
  "a device that is saved and never named again": `
    void touch(int device) {
      int before;
      OR_EXIT(cudaGetDevice(&before));
      OR_EXIT(cudaSetDevice(device)); // expect: state-not-restored
    }`,
  "quiet where the device is read only to spare the switch": `
    void use(int device) {
      int current;
      OR_EXIT(cudaGetDevice(&current));
      if (current != device) OR_EXIT(cudaSetDevice(device));
    }`,
  "quiet where the caller gets the saved device": `
    int exchange(int device) {
      int before;
      OR_EXIT(cudaGetDevice(&before));
      OR_EXIT(cudaSetDevice(device));
      return before;
    }`,
});
