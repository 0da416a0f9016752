import json

from tools.release import RECORD, current


def test_every_released_link_and_saved_edit_still_has_its_target():
    released, now = json.loads(RECORD.read_text(encoding="utf-8")), current()
    assert released
    assert not set(released) - set(now)
    assert not {
        key: lost for key, values in released.items() if (lost := set(values) - set(now[key]))
    }
