//! Files that several rules' examples share.

pub const TEST_FILE: &str = "tests/test_shop.py";
pub const SOUND_TEST: (&str, &str) = (
    TEST_FILE,
    "def test_total():\n    assert total(2, 3) == 6\n",
);
