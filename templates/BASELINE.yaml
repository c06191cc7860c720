# The numbers that a round must not make worse.
#
#   fable regression collect   runs each command and writes CURRENT.yaml
#   fable regression check     compares CURRENT.yaml with this file
#   fable regression update    makes the current numbers the new values here
version: 1
metrics:
  # bundle-bytes:
  #   command: wc -c < dist/app.js
  #   direction: lower          # which way is better: lower or higher
  #   value: 48200              # leave it out, and the first update fills it in
  #   tolerance: 2%             # a percentage of the value, or an amount such as 500
  #
  # coverage:
  #   command: npm run coverage
  #   pattern: 'Lines\s*: ([\d.]+)%'   # or json: total.lines.pct; with neither, the output is the number
  #   direction: higher
  #   value: 81.5
  #   target: 90
  #   tolerance: 0.5
