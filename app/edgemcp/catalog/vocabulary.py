"""The English that people use about cameras, beside the words of the tools themselves."""

FILLERS = frozenset(
    """
    a about after all also am an and any anything are as at be been being but by can could did do does doing for
    from got had has have how i if im in into is isnt it its ive just moment let like me my need needs of on one or our
    please really s should so some that thats the their them then there these they this those to us want was we were
    what whats when whether which will with would you your camera cam
    """.split()
)
COURTESIES = (
    r"^(?:(?:please|just|now|then|ok|hey|(?:can|could|would) (?:you|we)|lets|id like to|go ahead"
    r"|(?:i|we) (?:want|need)(?: you)? to) )+"
)
QUESTIONS = frozenset(
    """
    any anyone anything are check compare did do does fetch find get give grab has have how is list look pull read
    see show tell was were what whats when where wheres which who whos why
    """.split()
)
ORDERS = frozenset(
    """
    activate add adjust aim allow apply assign boost brighten bring bump call cancel cap change clear close
    configure connect create crop darken deactivate define delete dim disable disconnect display drop edit enable
    end erase flash flip focus follow force forget go hide hook import increase keep kick kill launch limit link
    lock lower make mark move mute nudge open pair pan pause play point publish pulse push put queue raise reboot
    record reduce refocus remember remove rename replace reset restart restore resume rotate run save send set
    shrink silence skip spin start stop store subscribe swap sweep swing switch throw tilt trigger turn unpair
    unmute update use wipe write zoom
    """.split()
)

# The parts of tool names that are abbreviations or run together.
NAME_PARTS = {
    "analyticsmqtt": "analytics mqtt",
    "aoa": "aoa object analytics",
    "audioanalytics": "audio analytics",
    "audiodevice": "audio device",
    "audiomixer": "audio mixer",
    "auditlog": "audit log",
    "autofocus": "autofocus focus",
    "autotracker": "autotracker autotracking track",
    "camerapairing": "pairing paired",
    "camoverlay": "camoverlay overlay",
    "capturemode": "capture mode",
    "coordconv": "coordinate conversion",
    "crosslinedetection": "cross line detection",
    "datatransform": "data transform",
    "daynight": "day night",
    "dcparam": "dcparam configuration parameter",
    "devicemode": "device mode",
    "digitalautotracking": "digital autotracking",
    "eventschedule": "event schedule",
    "featureflag": "feature flag",
    "fenceguard": "fence guard",
    "geolocation": "geolocation location",
    "guardtour": "guard tour",
    "imagerotation": "image rotation",
    "imagestab": "image stabilization",
    "io": "io port",
    "loiteringguard": "loitering guard",
    "lpv": "lpv license plate",
    "mdnssd": "mdns bonjour",
    "mediaclip": "audio clip",
    "metadataproducer": "metadata producer",
    "motionguard": "motion guard",
    "netpairing": "network pairing paired",
    "objectsnapshot": "object snapshot",
    "orientationaid": "orientation aid",
    "p8815": "p8815 3d people counter",
    "param": "parameter",
    "params": "parameter",
    "peoplecounter": "people counter",
    "ptzws": "ptz websocket",
    "ratecontrol": "rate control bitrate",
    "recordedtour": "recorded tour",
    "recordinggroup": "recording group",
    "regionalsettings": "regional settings units",
    "remotestorage": "remote storage",
    "signedvideo": "signed video",
    "sirenlight": "siren light",
    "streamprofile": "stream profile",
    "streamstatus": "stream status",
    "systemready": "system ready",
    "viewarea": "view area",
    "vmd21": "vmd vmd21 vmd2 2 motion",
    "vmd3": "vmd vmd3 3 motion",
    "vmd4": "vmd vmd4 4 motion detection",
}

# The catalog's words, and what people say in their place.
SYNONYMS = {
    # Actions
    "remove": "delete, erase, get rid, drop, forget, unpair, unlink, take off, take down, trash, ditch, no longer",
    "add create": "add, create, new, set up, make a, put, define, build",
    "set": "change, adjust, modify, edit, make the, make it, switch to, lower, raise, increase, decrease, reduce, bump",
    "update": "change, edit, modify, rename, replace",
    "enabled set switch": "disable, enable, activate, deactivate",
    "stop running": "halt, cancel, end, kill, pause, quit, enough, silence, freeze, shut",
    "start play running": "replay, begin, kick off, launch, resume, run",
    "list": "which, what are, show all, are there, do we have, available",
    "triggered": "alarm, alert, fire, firing, going off, tripped, active right now, intruder, intrusion, detected",
    "configuration": "config, set up, setup, configured, settings",
    "capabilities": "support, capable, able to, what can, feature, does it have, can it, specs",
    "history": "yesterday, last week, last month, per hour, hourly, trend, busiest, over time, past, daily",
    "now": "currently, at the moment, so far",
    # The device
    "device info model": "what camera, which camera, serial, make and model, kind of camera, product",
    "firmware": "software version, os version, axis os, up to date, roll back",
    "system status temperature": "hot, overheat, warm, cold",
    "health verdict": "healthy, doing ok, check up, checkup, overall, all right, everything ok, anything wrong",
    "storage status wear": "sd card, memory card, worn, card failed, card dying, retention, days of footage",
    "storage status hold": "card last, fill up, days fit, how many days",
    "hardening": "secure, insecure, security audit, locked down, vulnerable, best practice",
    "certificate": "cert, ssl, tls, x509, expire, expiring",
    "action rule": "automation, event rule, what happens when",
    "action rule create": "whenever, automate, when someone, if someone, record on motion, light on motion",
    "action rule enabled": "pause rule, suspend rule, resume rule, rule off, rule on",
    "action rule test": "try rule, fire rule, rule works",
    "privacy mask": "masked, blacked out, blocked out, censored, hidden area",
    "system status uptime": "been up, been running, since reboot, last reboot, last restart",
    "system status disk free space": "sd card, memory card, space left, storage full, card full",
    "system ready": "booted, back up, back online, come back, finished starting, up yet",
    "reboot": "restart, power cycle, off and on",
    "factory default": "wipe, factory reset, out of the box, from scratch, erase everything",
    "time clock": "date, timezone, what time",
    "set time zone": "wrong timezone, wrong date, hour off, daylight saving, summer time, dst, local time",
    "continuous recording": "24/7, 24 7, round the clock, around the clock, all the time, nonstop, always record",
    "retention days": "keep footage, keep video, keep recordings, delete old, auto delete, max age, purge",
    "ntp": "time server, time sync, clock sync, drift, synchronize, in sync, synced",
    "network info address": "ip, subnet, gateway, dns, mac, dhcp, hostname, netmask",
    "tcp retransmissions": "packet loss, flaky, unstable, lossy, dropped packets, hiccup, network quality, congestion",
    "find my device": "blink, flash, beep, identify, locate, which one",
    "geolocation": "gps, latitude, longitude, map, coordinates, located",
    "units": "metric, imperial, feet, meters, metres",
    "app": "acap, application, plugin, addon, add on, installed, package",
    "system log": "error, crash, warning, went wrong, syslog",
    "access audit log": "logged in, login, who has, who changed, accessed, sign in",
    "server report": "support ticket, support case, diagnostic, dump, axis support",
    "mdns discover": "other cameras, other devices, scan, nearby, on the network",
    "export": "backup, back up",
    "baseline": "handover, known good, golden, checkpoint, restore point, as built, drift",
    "baseline diff": "changed since, anything changed, different from, differences",
    "import": "restore, load",
    # The picture
    "snapshot": (
        "photo, still, pic, see, seeing, look, looking, screenshot, frame, going on, anyone there, is there a, grab"
    ),
    "image settings brightness": "dark, bright, dim, washed out, overexposed, underexposed, glare, brighten, darken",
    "image settings color": "dull, vivid, saturated, tint, yellow, blue, green, black and white, mirror, backlit",
    "image check quality": "in focus, sharp enough, picture quality, image quality, exposed, lens covered",
    "autofocus": "blurry, blurred, fuzzy, out of focus, refocus, soft, sharpen",
    "optics lens": "magnification, varifocal, zoom level, focal",
    "image rotation": "upside down, sideways, flip, rotate, corridor, portrait",
    "image stabilization": "shake, shaky, shaking, wobble, vibration, wind, sway, steady, jitter, eis",
    "day night": "dusk, dawn, night mode, twilight, evening",
    "light": "ir, infrared, led, illuminator, lamp, spotlight, floodlight, illumination",
    "intensity": "dim, brighter, percent, full power",
    "overlay text": (
        "caption, watermark, label, timestamp, stamp, burn, "
        "on screen, on the video, on the image, on the picture, in the corner, banner, osd"
    ),
    "overlay image": "logo, watermark, icon",
    "view area geometry": "crop, cropped, region, virtual",
    "dewarp": "fisheye, panorama, 360, ceiling, wall",
    "orientation": "mounted, roll, level, crooked, angle",
    "capture mode": "sensor mode, 4k, 1080p, 60 fps, high frame rate",
    # Moving
    "ptz move": "turn, swing, nudge, pan, tilt, point, aim, steer, left, right a, a bit, little",
    "ptz look centre": "center, centered, centred, middle of the picture, zoom in on, close up, closer look, aim at",
    "ptz position query": "pointing, aimed, facing",
    "preset": "saved position, saved spot, saved view, bookmark, spot",
    "preset goto": "go to, point at, look at, swing to, jump to, move to, back to, over to",
    "preset save": "remember, store, bookmark",
    "continuous": "keep panning, keep moving, keep turning, slowly, sweep, spin",
    "recorded tour": "path, trace, movements",
    "guard tour": "preset tour, patrol, rounds, cycle, route",
    "autotracker": "follow, track, chase, lock on",
    "north compass": "heading, bearing, direction",
    "output": "relay, open the gate, open the door, unlock, buzz, barrier, siren, strike, pulse",
    "input": "door contact, door open, sensor, button, contact, door sensor, closed",
    # Video and sound
    "recording": "footage, recorded, video from, clips, to the card, to the sd, writing video, saving video",
    "recording coverage gaps": "missing footage, missing video, holes, all night, whole time, interrupted",
    "recording playback export": "download, play back, watch the recording, video of",
    "still pictures recorded": "stills, frame from, picture from, image from, photo from, looked like, look like at",
    "url": "a link, the link, address, embed, feed, paste",
    "rtsp url": "vlc, nvr, vms, frigate, blue iris, milestone, synology, ffmpeg",
    "mjpeg url": "browser, web page, website, dashboard",
    "stream status": "watching, viewers, connected, pulling, who is streaming, clients",
    "bitrate": "bandwidth, mbps, mbit, kbps, data usage, cap",
    "measure real": "actual, actually, how much bandwidth, throughput",
    "zipstream": "compression, bandwidth, save storage, save space",
    "gop": "keyframe, i frame, key frame",
    "fps": "frame rate, framerate",
    "signed video": "authenticity, tamper, court, evidence, signature, signing",
    "audio": "sound, mic, microphone, speaker, listen, hear, mute, volume, quiet, loud, gain",
    "audio clip": "announcement, message, chime, warning, sound file, sounds, voice",
    "audio analytics": "glass, scream, shout, noise, decibel, sound detection",
    "remote storage": "s3, azure, bucket, cloud, blob, aws",
    "failover": "internet down, goes down, outage, unreachable, offline, buffer",
    "mqtt": "broker, home assistant, mosquitto, node red",
    "mqtt subscription": "listen to the topic, subscribe, incoming, react to",
    "mqtt event publication": "send events, forward, publish",
    "camstreamer stream": "youtube, facebook, twitch, broadcast, livestream, go live, rtmp",
    "queue": "lined up, up next, coming up",
    "infoticker": "ticker, scrolling, crawl, scroll",
    "graphic text": "score, scoreboard, lower third",
    "network pairing": "strobe, siren, horn, radar, linked, accessory, peripheral",
    "schedule": "office hours, opening hours, business hours, weekend, after hours, weekday",
    # Analytics
    "license plate": "number plate, licence, registration, anpr, lpr, alpr, reg",
    "object analytics": "vehicle, car, truck, human, scenario",
    "count": "how many, number of, headcount, total",
    "people counter": "visitor, footfall, customer, walked in, came in, entered, shopper, foot traffic",
    "available days": "which dates, what dates, which days, how far back",
    "occupancy": "inside, in the building, in the room, in the store, how full, crowded",
    "queue people": "waiting, in line, checkout, till, wait",
    "demographics": "age, how old, young, gender, men, women, male, female",
    "motion triggered": "movement, moving",
    "loitering": "hanging, linger, hang around",
    "fence": "perimeter, climb",
    "cross line": "tripwire",
    "detection zone scenario": "intrusion zone, alarm zone, trigger area, virtual fence, region of interest",
    "false alarms exclusion": "false alert, false positive, nuisance alarm, keeps triggering, exclude, ignore",
    # Watches
    "use case register monitor": "tell me if, tell me when, let me know, notify me, alert me, warn me, keep an eye",
    "report schedule": "each morning, every morning, every monday, digest",
}
