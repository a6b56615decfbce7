"""Drives the window as a user would, and looks at it. Places are pixels of a 1280x720 window."""

import json
import subprocess
import time

import numpy as np
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.error import BadWindow
from Xlib.protocol import event

CENTER = (480, 360)  # Of the video.
PANEL_GREY = (0x18, 0x19, 0x1B)
STAGE_GREY = (0x0C, 0x0C, 0x0D)
TEXT = (0xEC, 0xED, 0xEF)  # Also of a handle that is held, and of the ring around the focus.
ACCENT = (0x3D, 0xD6, 0xB0)
AMBER = (0xF5, 0xAE, 0x4A)


def wait_for(condition, describe=lambda: ""):
    """Only a fault takes this long, even under a sanitizer on a busy machine."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain: {describe()}"
        time.sleep(0.03)
    return result


def near(color, expected, tolerance=4):
    return np.abs(np.asarray(color, int) - expected).max() <= tolerance


class Window:
    def __init__(self, reelay, pixels, log, arguments):
        self.pixels = pixels
        self.log = log
        self.xdotool("mousemove", 5, 600)
        wait_for(lambda: not pixels().any(), lambda: "an earlier window is still there")
        with log.open("w") as stderr:
            self.process = reelay.start(*arguments, "--backend", "cpu", "--json", stderr=stderr,
                                        stdout=subprocess.PIPE)
        self.wait(lambda: pixels().any())

    def wait(self, condition, describe=lambda: ""):
        def check():
            ended = self.process.poll() is not None
            result = condition()
            assert result or not ended, f"it ended with {self.process.returncode}: {self.said()}"
            return result
        return wait_for(check, lambda: f"{describe()}\n{self.said()}")

    def color(self, place):
        return self.pixels()[place[1], place[0]]

    def shows(self, place, expected, tolerance=4):
        self.wait(lambda: near(self.color(place), expected, tolerance),
                  lambda: f"{place} is {self.color(place)}, not {expected}")

    def said(self):
        return self.log.read_text()

    def says(self, text, times=1):
        self.wait(lambda: self.said().count(text) >= times, lambda: f"it did not say {text!r}")

    @staticmethod
    def xdotool(*arguments):
        subprocess.run(["xdotool", *map(str, arguments)], check=True)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def point(self, place):
        self.xdotool("mousemove", *place)

    def drag(self, start, end, taken, done):
        """Holds the button until the window has `taken` it at the start, and is `done` at the end."""
        self.xdotool("mousemove", *start, "mousedown", 1)
        try:
            self.wait(taken)
            self.point(end)
            self.wait(done)
        finally:  # The screen is shared with later tests.
            self.xdotool("mouseup", 1)

    def click(self, place):
        self.xdotool("mousemove", *place, "click", 1)

    def field_with_keys(self):
        """The top row of the thin green outline around a field that takes typing, or None."""
        pixels = self.pixels()[44:].astype(np.int16)
        green = (np.abs(pixels - ACCENT).max(axis=2) < 30)
        thin = green[1:-1] & ~green[:-2] & ~green[2:]
        rows = np.flatnonzero(thin.sum(axis=1) >= 40)
        heights = [top + 45 for top in rows if {top + 25, top + 31, top + 33} & set(rows)]
        return heights[0] if heights else None

    def type(self, text, then="Return"):
        """Into the field that has the keys or is about to, which the key `then` leaves."""
        field = self.wait(self.field_with_keys, lambda: "no field takes the keys")
        self.xdotool("type", "--", text)
        self.press(then)
        self.wait(lambda: self.field_with_keys() != field, lambda: "the field keeps the keys")

    def copy_field(self):
        """The text of the field that has the keys, by way of the clipboard."""
        display = Display()
        clipboard = display.intern_atom("CLIPBOARD")

        def copy():  # Again, since the keys may be on their way to the field.
            if self.field_with_keys():
                self.press("ctrl+a", "ctrl+c")
            return display.get_selection_owner(clipboard)

        self.wait(copy)
        target = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        target.convert_selection(clipboard, Xatom.STRING, clipboard, X.CurrentTime)
        self.wait(display.pending_events)
        return target.get_full_property(clipboard, X.AnyPropertyType).value.decode()

    def answer_dialog(self, key, text):
        self.press(key)
        self.type(text)

    def ask_to_close(self):
        """As a window manager does."""
        display, window = self.x_window()
        self.send(display, window, "WM_PROTOCOLS", display.intern_atom("WM_DELETE_WINDOW"))

    def close(self, status=0):
        """Returns what `--json` printed."""
        self.ask_to_close()
        return self.result(status)

    def result(self, status=0):
        output = self.process.communicate(timeout=120)[0]
        assert self.process.returncode == status, self.said()
        return json.loads(output)

    def drop(self, *paths):
        """As a file manager does, by the XDND protocol."""
        display, window = self.x_window()
        source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(display.intern_atom("XdndSelection"), X.CurrentTime)
        self.send(display, window, "XdndEnter", source.id, 5 << 24, display.intern_atom("text/uri-list"))
        self.send(display, window, "XdndDrop", source.id)
        self.wait(display.pending_events)
        asked = display.next_event()
        names = "".join(f"{path.resolve().as_uri()}\r\n" for path in paths)
        asked.requestor.change_property(asked.property, asked.target, 8, names.encode())
        asked.requestor.send_event(event.SelectionNotify(time=asked.time, requestor=asked.requestor,
                                                         selection=asked.selection, target=asked.target,
                                                         property=asked.property))
        display.sync()

    @staticmethod
    def x_window():
        def has_class(window):
            try:
                return window.get_full_property(Xatom.WM_CLASS, X.AnyPropertyType)
            except BadWindow:  # A helper's window, gone since it was listed.
                return None

        display = Display()
        return display, next(filter(has_class, display.screen().root.query_tree().children))

    @staticmethod
    def send(display, window, kind, *numbers):
        data = (32, [*numbers, 0, 0, 0, 0][:5])
        window.send_event(event.ClientMessage(window=window, client_type=display.intern_atom(kind), data=data))
        display.sync()
