"""Check facetally's entities in a real Home Assistant, on loopback.

usage: home_assistant.py DATA

DATA is laid out as docs/figures.md says. It needs ffmpeg, mosquitto and mediamtx, and a virtual
environment of Python 3.14, into which Home Assistant installs what its integrations need:

    python3.14 -m venv build/assistant
    build/assistant/bin/pip install homeassistant==2026.12.2
    build/assistant/bin/python tools/measure/home_assistant.py DATA
"""

import asyncio
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from homeassistant import auth, bootstrap, config_entries, core, loader, setup
from house import House, free_port
from program import run


async def start_assistant(folder: Path, broker_port: int) -> core.HomeAssistant:
    """With the MQTT integration and what that needs, so that it asks nothing of the network."""
    (folder / "configuration.yaml").touch()
    assistant = core.HomeAssistant(str(folder))
    config = {"http": {"server_host": "127.0.0.1", "server_port": free_port()}}
    loader.async_setup(assistant)
    assistant.config_entries = config_entries.ConfigEntries(assistant, config)
    await bootstrap.async_load_base_functionality(assistant)
    assistant.auth = await auth.auth_manager_from_config(assistant, [], [])
    for component in ("homeassistant", "http"):
        await setup.async_setup_component(assistant, component, config)
    await assistant.async_start()
    flow = assistant.config_entries.flow
    form = await flow.async_init("mqtt", context={"source": "user"})
    plain = {"set_client_cert": False, "set_ca_cert": "off"}
    answers = {"broker": "127.0.0.1", "port": broker_port, "other_settings": plain}
    await flow.async_configure(form["flow_id"], answers)
    return assistant


async def check(house: House, cameras: dict[str, str]) -> None:
    assistant = await start_assistant(house.scratch, house.broker_port)

    def states() -> dict[str, str]:
        return {
            state.entity_id: state.state
            for state in assistant.states.async_all()
            if ".facetally_" in state.entity_id
        }

    async def expect(what: str, condition: Callable[[dict[str, str]], bool]) -> None:
        for _ in range(300):
            if condition(states()):
                print(f"ok: {what}")
                return
            await asyncio.sleep(0.1)
        raise AssertionError(f"not so: {what}; {states()}")

    present, count = "binary_sensor.facetally_person_1_present", "sensor.facetally_door_count"
    try:
        with house.watching(cameras) as process:
            await expect(
                "six entities a camera and three a person appear", lambda now: len(now) == 21
            )
            await expect("the door is empty", lambda now: now[count] == "0")
            last = states()["event.facetally_door_arrival"]
            await expect(
                "three people arrive",
                lambda now: (
                    now[count] == "3"
                    and now[present] == "on"
                    and now["event.facetally_door_arrival"] != last
                ),
            )
            await expect(
                "every entity has a value",
                lambda now: not {"unknown", "unavailable"} & set(now.values()),
            )
            await asyncio.to_thread(run, "people", "rename", "Left", "Ada", *house.gallery)
            await expect(
                "a rename keeps the entities",
                lambda now: len(now) == 21 and "Ada" in assistant.states.get(present).name,
            )
            await asyncio.to_thread(run, "people", "remove", "Ada", *house.gallery)
            await expect(
                "a removal takes them away", lambda now: len(now) == 18 and present not in now
            )
            process.kill()
            await expect(
                "all are unavailable after kill -9",
                lambda now: set(now.values()) == {"unavailable"},
            )
    finally:
        await assistant.async_stop()


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        house = House(data, Path(scratch))
        with house.broker(), house.cameras() as cameras:
            asyncio.run(check(house, cameras))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
