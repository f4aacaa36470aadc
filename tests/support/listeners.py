"""A broker and a listener on loopback."""

import contextlib
import getpass
import json
import subprocess
import time

import paho.mqtt.client as paho
from harness import wait_for
from ports import free_port, is_listening

PASSWORD = "p@ss/w0rd-of-the-broker"


class Broker:
    """mosquitto, which forgets everything when it stops. It wants a password on `guarded_port`."""

    def __init__(self, folder, certificate=None, denying=False):
        self.port, self.guarded_port = free_port(), free_port()
        self.config, passwords = folder / "mosquitto.conf", folder / "passwords"
        self.log = folder / "mosquitto.log"
        subprocess.run(["mosquitto_passwd", "-b", "-c", passwords, "house", PASSWORD], check=True)
        lines = [
            f"user {getpass.getuser()}",
            "per_listener_settings true",
            f"log_dest file {self.log}",
        ]
        lines += [f"listener {self.port} 127.0.0.1", "allow_anonymous true"]
        lines += [f"listener {self.guarded_port} 127.0.0.1", f"password_file {passwords}"]
        if denying:  # It takes the password, and then lets nothing through.
            (folder / "acl").write_text("user nobody\n")
            lines += [f"acl_file {folder / 'acl'}"]
        if certificate:
            lines += [f"certfile {certificate}", f"keyfile {certificate.with_suffix('.key')}"]
        self.config.write_text("\n".join(lines) + "\n")

    @contextlib.contextmanager
    def running(self):
        """Gives a listener to all its topics."""
        with subprocess.Popen(["mosquitto", "-c", self.config]) as process:
            try:
                wait_for(lambda: is_listening(self.port))
                with self.listener() as listener:
                    yield listener
            finally:
                process.kill()

    @contextlib.contextmanager
    def listener(self):
        listener = Listener()
        listener.client.connect("127.0.0.1", self.port)
        listener.client.subscribe("#", 1)
        listener.client.loop_start()
        try:
            yield listener
        finally:
            listener.client.disconnect()
            listener.client.loop_stop()


class Listener:
    def __init__(self):
        self.heard = []
        self.client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        self.client.on_message = lambda _, __, m: self.heard.append(
            (m.topic, m.payload, time.time())
        )

    def latest(self):
        """Each topic that is not empty."""
        last = {topic: payload for topic, payload, _ in list(self.heard)}
        return {topic: payload for topic, payload in last.items() if payload}

    def json(self, topic):
        return [
            json.loads(payload) for own, payload, _ in list(self.heard) if own == topic and payload
        ]
