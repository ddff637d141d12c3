from function.cache import Cache, Cached


def test_the_cache_keeps_what_was_used_last_within_its_bound():
    entry = Cached(bytes(600), (), "composed", (), expires=1)
    cache = Cache(3 * entry.size)
    for key in (b"a", b"b", b"c", b"a"):
        cache.put(key, entry)
    cache.get(b"a", 0)
    cache.put(b"d", entry)
    assert [key for key in (b"a", b"b", b"c", b"d") if cache.get(key, 0)] == [b"a", b"c", b"d"]
    assert cache.size == 3 * entry.size
