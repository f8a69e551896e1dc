async def test_39_changes_page_to_the_oldest(agent):
    made = [(await agent.call("ptz_absolute_move", pan=pan))["change_id"] for pan in range(1, 40)]
    first = await agent.call("get_activity")
    assert first["truncated"].items() >= {"returned": 20, "total": 39, "next_offset": 20}.items()
    last = await agent.call("get_activity", offset=20)
    assert "truncated" not in last
    assert [each["change_id"] for each in first["changes"] + last["changes"]] == made[::-1]
