extends SceneTree
## Notes the heights in the source file, for the exported game to compare with, and saves them as a text resource too.


func _init() -> void:
	var map := CdlodHeightmap.load_file("res://hills.tif")
	var heights := map.get_region(Rect2i(Vector2i.ZERO, map.get_size()))
	FileAccess.open("res://heights.bin", FileAccess.WRITE).store_buffer(heights.to_byte_array())
	ResourceSaver.save(map, "res://saved.tres")
	quit()
