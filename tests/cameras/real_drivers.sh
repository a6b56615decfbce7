#!/usr/bin/env bash
# Usage: real_drivers.sh PROGRAM KERNEL_FOLDER
# The guest's part of scripts/check-cameras: it loads kernel modules, so it is not for a real machine.
set -Eeuo pipefail
export LC_ALL=C
program=$1 camera=/dev/video0 virtual=/dev/video10
trap 'echo "Failed at line $LINENO: $BASH_COMMAND"' ERR
cd /run

# vivid is the kernel's test camera; these options make it a webcam.
modprobe --dirname "$2" vivid node_types=1 input_types=0 vid_cap_nr=0
modprobe --dirname "$2" v4l2loopback exclusive_caps=1 video_nr=10

# Sends 64x48 frames of this one luma until it is stopped, and returns once they flow.
start_sender() {
  local frame
  printf -v frame 'FRAME\n%s' "$(head -c 3072 /dev/zero | tr '\0' "$1")$(head -c 1536 /dev/zero | tr '\0' '\200')"
  { echo 'YUV4MPEG2 W64 H48 F10:1 A1:1 C420'; while printf %s "$frame"; do :; done; } 2>/dev/null |
    "$program" convert - -o $virtual --input-color bt601:limited 2>sender.log &
  sender=$!
  until grep --quiet sending sender.log; do
    kill -0 $sender || { cat sender.log; return 1; }
    sleep 0.5
  done
}

# stop_sender SIGNAL STATUS
stop_sender() {
  local status=0
  kill "-$1" $sender
  wait $sender || status=$?
  rm sender.log
  ((status == $2))
}

# A viewer gets a whole frame of this luma, with neutral chroma.
viewer_sees() {
  timeout 60 v4l2-ctl --device $virtual --stream-mmap --stream-skip 3 --stream-count 1 --stream-to seen.yuyv 2>/dev/null
  [[ $(stat --format %s seen.yuyv) == 6144 && $(tr -d '\200' <seen.yuyv | tr -s "$1") == "$1" ]]
}

for luma in A b c; do
  start_sender $luma
  viewer_sees $luma
  stop_sender TERM 143
  echo "ok: a viewer sees the sender of '$luma'"
done

start_sender d
if "$program" convert demo -o $virtual 2>second.log; then false; fi
grep --quiet 'is busy' second.log
viewer_sees d
echo "ok: a second sender is refused, and the first goes on"

# A program such as a browser keeps the device open between senders.
exec 3<$virtual
stop_sender KILL 137
start_sender e
viewer_sees e
stop_sender TERM 143
exec 3<&-
echo "ok: a killed sender frees the device, also while a viewer holds it"

"$program" devices | tee devices.txt
grep --quiet "$virtual: .*a virtual camera" devices.txt
grep --quiet '^ *640x360@.* YUYV' devices.txt
(($(wc --max-line-length <devices.txt) <= 120))
"$program" convert $camera -o taken.y4m --camera-mode 320x180@5:yuyv --duration 1
grep --text --quiet '^YUV4MPEG2 W320 H180 ' taken.y4m
(($(stat --format %s taken.y4m) > 320 * 180 * 2))
echo "ok: the webcam is listed and recorded"
