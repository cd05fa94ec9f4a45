extends RefCounted
## What a terrain's ground is like, to the bit.

const FILE = "res://records.bin"


## The heights round the map's middle, and all that it saves: that has its paint and its tint.
static func of(terrain):
	var map = terrain.heightmap
	var middle = Rect2i(map.get_size() / 2 - Vector2i(128, 128), Vector2i(257, 257))
	var record = [map.get_region(middle.intersection(Rect2i(Vector2i.ZERO, map.get_size()))).to_byte_array()]
	var saved = map._get_data()
	for reference in ["base", "base_path", "checksum"]:
		saved.erase(reference)
	record.append(saved)
	for scatter in terrain.get_children():
		record.append(scatter.get_edits())
	return hash(record)
