# Model-written templates in hassil's single-file layout.
language: en
skip_words: [please]
expansion_rules:
  in: (in|on) [the]
lists:
  brightness: {range: {from: 0, to: 100}}
  down: {range: {from: 1, to: 100, multiplier: -1}}
  minutes: {range: {from: 1, to: 90}}
  color: {values: [red, blue, {in: "(warm|soft) white", out: 2700}]}
  search_query: {wildcard: true}
  timer_command: {wildcard: true}
  timer_name: {wildcard: true}
intents:
  TurnOn:
    data:
      - sentences: ["(turn|switch) on <name>", "(turn|switch) <name> on", "activate <name>"]
        requires_context: {domain: [light, fan]}
      - sentences: ["(turn|switch) on [the] light[s] [<in> {area}]", "[turn] [the] [{area}] light[s] on"]
        slots: {domain: light}
      - {sentences: ["open <name>"], requires_context: {domain: cover}}
      - {sentences: ["lock <name>"], requires_context: {domain: lock}}
  TurnOff:
    data:
      - sentences: ["(turn|switch) off <name>", "(turn|switch) <name> off"]
        requires_context: {domain: [light, fan]}
      - sentences: ["(turn|switch) off [the] light[s] [<in> {area}]", "[turn] [the] [{area}] light[s] off"]
        slots: {domain: light}
      - {sentences: ["close <name>"], requires_context: {domain: cover}}
      - {sentences: ["unlock <name>"], requires_context: {domain: lock}}
  LightSet:
    data:
      - sentences: ["set <name> brightness to {brightness}[%| percent]", "(make|set) <name> [to] {color}"]
        excludes_context: {domain: [lock, cover]}
      - sentences: ["dim the lights by {down:step}"]
        requires_context: {area: {slot: true}}
  Play:
    data:
      - sentences: ["play {search_query}", "play {search_query} <in> {area}", "put on some {search_query}"]
  StartTimer:
    data:
      - sentences: ["{timer_command:conversation_command} in {minutes} minute[s]", "set a timer for {minutes} minute[s]"]
  CancelTimer:
    data:
      - sentences: ["(cancel|stop) the {timer_name:name} timer", "(cancel|stop) the {area} timer"]
