@tool
extends TestCase
## A tool script edits the map of an open scene, wherever that map is kept.

const MIDDLE := Rect2i(4, 4, 1, 1)


func test_edits_to_an_external_map_are_saved_with_the_scene() -> void:
	for path: String in ["res://map.res", "res://map.tres"]:
		ResourceSaver.save(_flat(), path)
		var terrain := await _open_scene_with(load(path), path.get_extension())
		var edits: Array[Callable] = [
			terrain.heightmap.set_region.bind(MIDDLE, [5.0]),
			terrain.sculpt.bind(Vector3.ZERO, 3.0, 5.0),
			_on_a_worker.bind(terrain.sculpt.bind(Vector3.ZERO, 3.0, 5.0)),
		]
		for index in edits.size():
			edits[index].call()
			await frames(2)
			await _save_scene()
			check_equal(_from_disk(path).get_sample(4, 4), 5.0 * (index + 1), "%s, edit %d" % [path, index])


func test_edits_to_a_map_inside_another_resource_are_saved() -> void:
	var level := Resource.new()
	level.set_meta("map", _flat())
	ResourceSaver.save(level, "res://level.res")
	level = load("res://level.res")
	await _open_scene_with(null, "level")
	level.get_meta("map").set_region(MIDDLE, [7.0])
	await _save_scene()
	check_equal(_from_disk("res://level.res").get_meta("map").get_sample(4, 4), 7.0)


func test_edits_to_a_built_in_map_are_saved() -> void:
	var terrain := await _open_scene_with(_flat(), "built_in")
	terrain.sculpt(Vector3.ZERO, 3.0, 2.0)
	await _save_scene()
	var saved: CdlodTerrain = _from_disk(terrain.scene_file_path).instantiate()
	check_equal(saved.get_height(Vector3.ZERO), 2.0)
	saved.free()


func test_edits_to_an_imported_map_give_one_warning() -> void:
	var terrain := await _open_scene_with(load("res://mountains.tif"), "imported")
	var source := FileAccess.get_md5("res://mountains.tif")
	expect_warning('"res://mountains.tif" is imported, so edits to it will not be saved')
	terrain.heightmap.set_region(MIDDLE, [5.0])
	terrain.sculpt(Vector3.ZERO, 100.0, 5.0)
	await _save_scene()
	check_equal(FileAccess.get_md5("res://mountains.tif"), source)


func test_quitting_asks_about_unsaved_edits() -> void:
	ResourceSaver.save(_flat(), "res://unsaved.res")
	var terrain := await _open_scene_with(load("res://unsaved.res"), "unsaved")
	terrain.sculpt(Vector3.ZERO, 3.0, 2.0)
	EditorInterface.get_base_control().get_parent().notification(NOTIFICATION_WM_CLOSE_REQUEST)
	await frames(3)
	var dialogs := get_tree().root.find_children("*", "ConfirmationDialog", true, false)
	dialogs = dialogs.filter(func(dialog): return dialog.visible and "res://unsaved.res" in dialog.dialog_text)
	if check_equal(dialogs.size(), 1):
		dialogs[0].hide()


func test_a_worker_sets_the_map_of_the_edited_scene() -> void:
	var terrain := await _open_scene_with(null, "worker")
	var asked := []
	var listener := func(node: Node) -> void: asked.append(node.get_warnings().size())
	get_tree().node_configuration_warning_changed.connect(listener)
	_on_a_worker(terrain.set.bind("heightmap", CdlodHeightmap.from_noise(Vector2i(65, 65))))
	await frames(2)
	check_equal(asked, [0])


func _flat() -> CdlodHeightmap:
	return CdlodHeightmap.from_image(Image.create(9, 9, false, Image.FORMAT_L8))


func _open_scene_with(map: CdlodHeightmap, scene_name: String) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.name = "Terrain"
	terrain.heightmap = map
	var scene := PackedScene.new()
	scene.pack(terrain)
	terrain.free()
	ResourceSaver.save(scene, "res://%s.tscn" % scene_name)
	EditorInterface.open_scene_from_path("res://%s.tscn" % scene_name)
	await frames(3)
	return EditorInterface.get_edited_scene_root()


## With no thumbnail, which a headless editor cannot draw.
func _save_scene() -> void:
	EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)
	await frames(2)


func _from_disk(path: String) -> Resource:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func _on_a_worker(job: Callable) -> void:
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(job))
