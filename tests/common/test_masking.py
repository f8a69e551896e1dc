from edgemcp.common.redaction import Masking, mask_urls, mask_values, redact


def test_one_rule_masks_finds_and_removes_the_same_members():
    masking = Masking(lambda name, _value: name == "pin")
    value = {"doors": [{"id": 1, "pin": 1234}, {"id": 2, "pin": ""}]}
    assert masking.apply(value) == {"doors": [{"id": 1, "pin": "***"}, {"id": 2, "pin": ""}]}
    assert list(masking.find(value)) == [("pin", "1234"), ("pin", "")]
    assert masking.remove(value) == {"doors": [{"id": 1}, {"id": 2}]}


def test_a_secret_that_starts_with_another_is_masked_whole():
    assert mask_values("sent swordfish-and-more", ["swordfish", "swordfish-and-more"]) == "sent ***"


def test_a_key_after_an_at_sign_is_not_shown_as_the_host():
    assert mask_urls("post to https://hooks.example/team@s3cret now") == "post to *** now"
    assert redact({"webhookUrl": "https://s3cret@hooks.example/a"}) == {"webhookUrl": "https://hooks.example/***"}
