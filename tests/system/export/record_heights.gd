extends SceneTree
## Notes the heights in the source file, for the exported game to compare with, and saves them as a text resource too.


func _init() -> void:
	var map := CdlodHeightmap.load_file("res://hills.tif")
	var heights := map.get_region(Rect2i(Vector2i.ZERO, map.get_size()))
	FileAccess.open("res://heights.bin", FileAccess.WRITE).store_buffer(heights.to_byte_array())
	ResourceSaver.save(map, "res://saved.tres")
	_save_world()
	quit()


## A file of several pages, and a scene that refines it.
func _save_world() -> void:
	CdlodHeightmap.load_file("res://hills.tif").refined(8).save_paged("res://world.qland").wait()
	var terrain := CdlodTerrain.new()
	terrain.name = "Refined"
	terrain.collision_enabled = false
	terrain.heightmap = load("res://world.qland").refined(4, 2.0, 5)
	var scene := PackedScene.new()
	scene.pack(terrain)
	ResourceSaver.save(scene, "res://refined.tscn")
	terrain.free()
