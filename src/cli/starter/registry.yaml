# Try: intentd route "set a timer for ten minutes", then intentd eval, intentd serve and intentd chat.
version: 1

# Sentences that the first two tiers are unsure of go to this model, if there is one.
# llm:
#   base_url: http://127.0.0.1:11434/v1
#   model: qwen3:4b

lists:
  room: [kitchen, {value: living room, say: [living room, lounge, 客厅]}]

tools:
  - name: timer.start
    description: Start a countdown.
    params:
      length: {type: duration, required: true, ask: For how long?}
    # Templates match whole sentences: (one|another), [optional], {param}.
    templates: ['[set|start] [a] timer for {length}', '倒计时{length}']
    keywords: [timer, 倒计时]
    # Without `run`, the call comes back for your own program to run.
    run: {reply: 'Counting down {{ length }} seconds.'}

  - name: light.set
    description: Switch a room's lights on or off.
    params:
      room: {list: room, required: true}
      state: {enum: [on, off], required: true}
    # Examples teach the fuzzy tier, which takes other wordings and typos. [value](param) marks an argument.
    examples:
      - turn [on](state) the [kitchen](room) lights
      - switch the [lounge](room) light [off](state)
      - lights [off](state) in the [kitchen](room)
      - I want the lamp [on](state) in the [living room](room)
