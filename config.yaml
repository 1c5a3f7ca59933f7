# The Home Assistant add-on. It stands at the root, beside its Dockerfile, because the Supervisor
# builds an add-on from the folder of this file alone.
name: habitude
slug: habitude
version: "0.2.0"
description: Learns how your household uses its devices, and offers to take that work over
arch: [aarch64, amd64]
homeassistant_api: true
ingress: true
ingress_port: 8470
ingress_stream: true
panel_icon: mdi:lightbulb-auto
# Every resident may see suggestions. The page keeps history, consent and sharing for administrators.
panel_admin: false
watchdog: tcp://[HOST]:[PORT:8470]
# A journal that is copied while it is written may not open. The gap is filled afterwards.
backup: cold
backup_exclude: ["*.snapshot"]
options:
  areas: []
schema:
  areas: [str]
