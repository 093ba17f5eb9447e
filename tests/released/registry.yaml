# The files beside this one are what revision 72f269d stored for it, with their expiry put off.
tools:
  - name: send
    params: {to: {required: true}, text: {required: true}}
    templates: ['message {to}']
    run: {command: [sh, -c, 'echo "$1" >> ran', sh, '{{ text }}']}
  - {name: wipe, templates: [wipe it], confirm: true, run: {command: [sh, -c, 'echo wiped >> ran']}}
  - {name: pay, params: {sum: integer}, rate_limit: {calls: 1, per: 3650d}, run: {command: [sh, -c, 'echo paid >> ran; echo receipt']}}
  - {name: fetch, templates: [fetch it]}
  - {name: joke, description: Tell a joke.}
