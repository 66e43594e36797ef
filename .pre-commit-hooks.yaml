- id: holdsup
  name: holdsup
  description: Check a paper against its logged results, code and references.
  language: python
  entry: holdsup audit --offline
  args: [.]
  pass_filenames: false
  always_run: true
