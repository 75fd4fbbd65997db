"""Headless Firefox, driven through its own Marionette protocol, as Debian has no geckodriver."""
import json
import os
import socket
import subprocess
import time

# Nothing but the pages: no updates, telemetry or other traffic of its own.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "browser.startup.homepage_override.mstone": "ignore",
    "dom.push.connection.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
PAGE_ERRORS = """
    const errors = Services.console.getMessageArray().filter(message =>
        message instanceof Ci.nsIScriptError && message.sourceName.startsWith('file:') &&
        !(message.flags & (message.warningFlag | message.infoFlag)));
    Services.console.reset();
    return errors.map(error => error.errorMessage);"""


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Firefox did not get there in time"
        time.sleep(0.1)
    return result


class Firefox:
    """A context manager. `profile` is an empty folder."""

    def __init__(self, profile):
        self.profile = profile
        self.process = self.stream = None

    def __enter__(self):
        (self.profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(key)}, {json.dumps(value)});\n"
            for key, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--offline", "--no-remote", "--marionette",
             "--remote-allow-system-access", "--profile", self.profile],
            env={**os.environ, "HOME": str(self.profile), "MOZ_CRASHREPORTER_DISABLE": "1",
                 "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
        try:
            self.connect()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.stream:
            self.stream.close()
        self.process.terminate()
        self.process.wait()

    def connect(self):
        announced = self.profile / "MarionetteActivePort"
        port = int(until(lambda: announced.exists() and announced.read_text()))
        with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()  # its greeting
        self.command("WebDriver:NewSession")

    def receive(self):
        """A message is its length, a colon and JSON."""
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 1, name, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result

    def open(self, path):
        self.command("WebDriver:Navigate", url=path.as_uri())

    def script(self, body, *arguments):
        return self.command("WebDriver:ExecuteScript", script=body, args=arguments)["value"]

    def errors(self):
        """What pages threw, or had blocked, since the last call."""
        self.command("Marionette:SetContext", value="chrome")
        errors = self.script(PAGE_ERRORS)
        self.command("Marionette:SetContext", value="content")
        return errors
