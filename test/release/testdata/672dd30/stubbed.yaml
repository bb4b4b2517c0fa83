wits: 1
brain:
  reactive selector:
    - sequence: [{check: {within: {range: 2}}}, bite]
    - sequence: [{check: {not: {within: {range: 20}}}}, {wait: 1s}, {name: leap, run: jump}, {wait: 5s}]
