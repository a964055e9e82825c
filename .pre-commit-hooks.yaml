# Both only warn. Give `args: [--block]` to stop the commit or the push.
- id: clonebot
  name: clonebot
  description: Reports the Java clones that a commit adds.
  entry: clonebot hook run framework
  language: rust
  types: [java]
  pass_filenames: false
  require_serial: true
  verbose: true
  stages: [pre-commit, manual]
- id: clonebot-push
  name: clonebot
  description: Reports the Java clones that a push adds.
  entry: clonebot hook run framework
  language: rust
  types: [java]
  pass_filenames: false
  require_serial: true
  verbose: true
  stages: [pre-push]
