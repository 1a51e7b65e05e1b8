#!/bin/bash
# In the guest. `start` plugs in three radios and starts bluetoothd, `audio` gives them A2DP, and `stop` ends all that
# and forgets what they knew.
set -eu

launch() { setsid "$@" >>"/var/log/lab/${1##*/}.log" 2>&1 </dev/null & }

end() {
  kill -9 $(pidof "$@") 2>/dev/null || true
  while pidof "$@" >/dev/null || [ -n "$(ls /sys/class/bluetooth)" ]; do sleep 0.1; done
}

# The kernel allows a controller 2 s for each command and never retries, so the emulator goes before all else.
plug_in() {
  launch btvirt -l3
  renice -n -20 $! >/dev/null
  local deadline=$((SECONDS + 15))
  until [ "$(hciconfig | grep -A1 '^hci[012]:' | grep -c 'Address: 00:AA')" = 3 ]; do
    [ $SECONDS -lt $deadline ] || return 1
    sleep 0.1
  done
}

case $1 in
  start)
    plug_in || { end btvirt && plug_in; }
    launch /usr/libexec/bluetooth/bluetoothd -n -P midi
    ;;
  audio) launch wireplumber ;;
  stop)
    end wireplumber bluetoothd btvirt
    rm -rf /var/lib/bluetooth/*
    ;;
esac
