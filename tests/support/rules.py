"""Rules that someone else put on the camera. They are stored unchecked, so they can point at what is gone."""

from edgemcp.simulator.apis.action_rules import ActionRules, Configuration, EventFilter, Rule


def on_scenario(number):
    return EventFilter(f"tnsaxis:CameraApplicationPlatform/ObjectAnalytics/Device1Scenario{number}")


def on_schedule(key):
    terms = f'boolean(//SimpleItem[@Name="id" and @Value="{key}"])'
    return EventFilter("tns1:UserAlarm/tnsaxis:Recurring/Interval", terms)


def store_rule(simulator, name, start=None, action="io.toggle", **parameters):
    store, token = simulator.device.api(ActionRules), f"com.axis.action.fixed.{action}"
    unused = dict.fromkeys((*store.templates[token].parameters, *store.templates[token].recipient_parameters), "")
    store.state.configurations["90"] = Configuration(name, token, unused | parameters)
    store.state.rules["9"] = Rule(name, enabled=True, action="90", start=start or on_scenario(1))
