"""Makes changes of every kind, notes which were acknowledged, and holds the server to them."""

import asyncio
import itertools
import json
from collections import Counter, defaultdict
from contextlib import suppress

import aiohttp

from benchmarks.stress.rig import RefusedError, refusal

_AUDITED_CHECKED = 500


class Ledger:
    def __init__(self, rig):
        self.rig = rig
        self.acknowledged = Counter()
        self._numbers = itertools.count(1)
        self._possible = defaultdict(lambda: {None})
        """What may be stored, by kind and name: one value, or two after a change that got no answer."""
        self._tokens, self._revoked, self._alerts, self._audited = {}, [], [], []
        self.changes = (self.setting, self.key, self.monitor, self.plan, self.alert, self.camera_write)

    async def setting(self):
        value = f"model-{next(self._numbers)}"
        await self._change("setting", "visionModel", value, self.rig.post("settings.cgi", {"visionModel": value}))

    async def key(self):
        name = self._name()
        if self._possible["key", name] == {None}:
            answer = await self._change("key", name, "there", self.rig.post("keys.cgi", {"name": name}))
            self._tokens[name] = answer["key"]
        else:
            token = self._tokens.pop(name, None)
            await self._change("key", name, None, self.rig.post("keys.cgi", {"revoke": name}))
            self._revoked += [token] if token else []

    async def monitor(self):
        name, seconds = self._name(), self.rig.chance.choice((None, 3600 + next(self._numbers) % 3600))
        how = {"action": "register", "use_case": "tampering", "cooldown_seconds": seconds}
        work = self.rig.call("monitor_ctl", name=name, **(how if seconds else {"action": "unregister"}))
        await self._change("monitor", name, seconds, work)

    async def plan(self):
        name, number = self._name(), next(self._numbers)
        work = self.rig.call("plan_ctl", action="upsert", monitor="lens", name=name, data={"number": number})
        await self._change("plan", name, number, work)

    async def alert(self):
        for alert in (await self.rig.call("alert_query", unacknowledged=True, limit=1))["alerts"]:
            await self.rig.call("alert_ack", ids=[alert["id"]], note=f"seen {alert['id']}")
            self._alerts.append(alert["id"])
            self.acknowledged["alert"] += 1

    async def camera_write(self):
        value = f"write {next(self._numbers)}."
        await self.rig.call("set_param", param="Image.I0.Name", value=value)
        self._audited.append(value)
        self.acknowledged["camera write"] += 1

    async def each_once(self):
        for change in self.changes:
            await change()

    async def until_cut_off(self):
        """All kinds at once, until the server has gone."""

        async def repeat(change):
            with suppress(aiohttp.ClientError):
                while True:
                    await change()
                    await asyncio.sleep(self.rig.chance.uniform(0, 0.05))

        await asyncio.gather(*map(repeat, self.changes))

    async def verify(self):
        rig, stored = self.rig, await self._stored()
        for what in stored.keys() | self._possible.keys():
            assert stored.get(what) in self._possible[what], f"{what} is {stored.get(what)}: {self._possible[what]}"
            self._possible[what] = {stored.get(what)}
        for token in (rig.key, *self._tokens.values()):
            await rig.call("get_time", key=token)
        for token in self._revoked[-3:]:
            assert (await refusal(rig.call("get_time", key=token))).code in (401, 429)
        among = "SELECT count(*) FROM alerts WHERE note = 'seen ' || id AND id IN (SELECT value FROM json_each(?))"
        alerts = self._alerts[-3000:]
        assert await rig.rows(among, json.dumps(alerts)) == [[len(alerts)]], "An acknowledged alert is lost"
        audit = json.dumps(await rig.get("audit.cgi?kind=write&tool=set_param&outcome=ok&limit=1000"))
        missing = [value for value in self._audited[-_AUDITED_CHECKED:] if value not in audit]
        assert not missing, f"{len(missing)} writes have no audit row"

    async def _stored(self):
        rig = self.rig
        stored = {("setting", "visionModel"): (await rig.get("settings.cgi"))["visionModel"] or None}
        keys = (await rig.get("keys.cgi"))["keys"]
        stored |= {("key", key["name"]): "there" for key in keys if key["name"] != "agent"}
        monitors = {each["name"]: each["cooldown_seconds"] for each in (await rig.call("monitor_list"))["monitors"]}
        assert monitors.pop("lens", None) == 0, "The first monitor is lost"
        stored |= {("monitor", name): seconds for name, seconds in monitors.items()}
        plans = (await rig.call("plan_list"))["plans"]
        return stored | {("plan", plan["name"]): plan["data"]["number"] for plan in plans}

    def _name(self):
        return f"name{self.rig.chance.randrange(4)}"

    async def _change(self, kind, name, value, work):
        before = self._possible[kind, name]
        self._possible[kind, name] = before | {value}
        try:
            answer = await work
        except RefusedError:
            self._possible[kind, name] = before  # What is refused must not be stored either.
            raise
        self._possible[kind, name] = {value}
        self.acknowledged[kind] += 1
        return answer
