- id: cuda-hygiene
  name: cuda-hygiene
  description: Finds leaks and broken error handling in CUDA and HIP host code.
  entry: cuda-hygiene check --force-exclude
  language: node
  files: (?i)\.(cuh?|cu\.in|hip|c|cc|cpp|cxx|c\+\+|cppm|ixx|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc|txx|icc|inc|py)$
  # One process reads the project's headers once, and a fix may edit a header that other files share.
  require_serial: true
