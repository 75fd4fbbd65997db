# The example nights in runs/game, which are synthetic. Paths are relative to this file.
name: game
runs: ../runs/game
layout: "{scenario}/{build}"
output: ../out/game

app: com.example.game
window: 500ms
clusters: {little: 0-3, mid: 4-6, big: 7}
phases:
  loading: {marker: LoadLevel, until: Gameplay}
  gameplay: {marker: Gameplay}
charts:
  - cpu_load(little,mid,big),thermal_zone(skin)
tables:
  - {metric: cpu_freq.residency, scope: "big@*", rows: scenario}

expect: {scenario: [battle, lobby]}
valid_if:
  - {metric: thermal.max, scope: skin, max: 48}
budgets:
  - {metric: frames.fps, min: 55}
  - {metric: cpu_load.avg, scope: big, max: 70, where: {scenario: battle}}
  - {metric: trace.duration, phase: loading, max: 2}
regression:
  watch:
    - frames.p95
    - cpu_cycles.total
    - {metric: cpu_load.avg, scope: big, min_change: 5%}
  confirm: true
  restart_on: [os]

# mail:
#   smtp: smtps://smtp.example.com
#   from: perf@example.com
#   to: [team@example.com]
#   user: ${SMTP_USER}
#   password: ${SMTP_PASSWORD}
#   when: change
