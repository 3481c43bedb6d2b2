import { diff } from "../../../test/support/marked-diff";
import { testFixes } from "../../../test/support/rule-cases";

testFixes({
  "one test serves every use": diff`
 void complain(CUresult code) {
   const char* words;
   cuGetErrorString(code, &words);
+  if (!words) words = "unknown error";
   puts(words);
   puts(words);
 }
`,
  "keeps a macro's backslashes in line": diff`
 #define COMPLAIN(code)                   \
   do {                                   \
     const char* words;                   \
     cuGetErrorName(code, &words);        \
+    if (!words) words = "unknown error"; \
     puts(words);                         \
   } while (0)
`,
  "stays on the line of a one-line macro": diff`
-#define COMPLAIN(code) { const char* w; cuGetErrorName(code, &w); puts(w); }
+#define COMPLAIN(code) { const char* w; cuGetErrorName(code, &w); if (!w) w = "unknown error"; puts(w); }
`,
});
