@tool
extends TestCase
## A tool script edits the map of an open scene, wherever that map is kept.

const MIDDLE := Rect2i(4, 4, 1, 1)
const GRID := "res://grid.asc"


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
	check_equal(_saved_map(terrain).get_sample(4, 4), 2.0)


func test_edits_to_an_imported_or_a_paged_map_move_to_one_that_is_saved() -> void:
	_flat().save_paged("res://flat.qland").wait()
	for path: String in ["res://mountains.tif", "res://flat.qland"]:
		var source: CdlodHeightmap = load(path)
		var untouched := [FileAccess.get_md5(path), source.get_sample(4, 4)]
		var terrain := await _open_scene_with(source, path.get_extension())
		source.set_region(MIDDLE, [5.0])
		await _save_scene()
		# A script may hold on to the map that it first found.
		_on_a_worker(source.set_region.bind(Rect2i(5, 4, 1, 1), [6.0]))
		await frames(2)
		terrain.heightmap.set_region(Rect2i(6, 4, 1, 1), [7.0])
		await _save_scene()
		check_equal(_saved_map(terrain).get_region(Rect2i(4, 4, 3, 1)), [5, 6, 7], path)
		check_equal([FileAccess.get_md5(path), source.get_sample(4, 4)], untouched, path)


func test_edits_survive_a_reimport() -> void:
	await _import_grid(1)
	var terrain := await _open_scene_with(load(GRID), "reimported")
	for edit: int in [1, 2]:
		terrain.heightmap.set_region(Rect2i(edit, 0, 1, 1), [9.0])
		await _import_grid(edit + 1)
	check_equal(terrain.heightmap.get_region(Rect2i(0, 0, 4, 1)), [3, 9, 9, 3])
	await _save_scene()
	check_equal(_saved_map(terrain).get_region(Rect2i(0, 0, 4, 1)), [3, 9, 9, 3])


func test_edits_that_no_terrain_of_the_scene_can_save_give_one_warning() -> void:
	var terrain := await _open_scene_with(null, "outer")
	var inner: CdlodTerrain = load("res://built_in.tscn").instantiate()
	terrain.add_child(inner)
	inner.owner = terrain
	var maps := {'built_in.tscn" is another scene': inner.heightmap, 'flat.qland" is never': load("res://flat.qland")}
	for warning: String in maps:
		expect_warning(warning)
		for height: float in [1.0, 2.0]:
			maps[warning].set_region(MIDDLE, [height])
			await frames(2)


func test_quitting_asks_about_unsaved_edits() -> void:
	ResourceSaver.save(_flat(), "res://unsaved.res")
	var maps := {"unsaved.res": load("res://unsaved.res"), "own.tscn": _flat(), "read.tscn": load(GRID)}
	for file: String in maps:
		var terrain := await _open_scene_with(maps[file], file.get_basename())
		terrain.sculpt(Vector3.ZERO, 3.0, 2.0)
		await _check_that_quitting_asks_about(file)


func test_quitting_asks_about_a_scatters_edits() -> void:
	var terrain := await _open_scene_with(_flat(), "planted")
	var scatter := CdlodScatter.new()
	terrain.add_child(scatter)
	scatter.owner = terrain
	await _save_scene()
	scatter.add_instance(Transform3D.IDENTITY)
	await _check_that_quitting_asks_about("planted.tscn")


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


## Saves the scene afterwards.
func _check_that_quitting_asks_about(file: String) -> void:
	await frames(2)
	EditorInterface.get_base_control().get_parent().notification(NOTIFICATION_WM_CLOSE_REQUEST)
	while get_last_exclusive_window() == get_window():
		await frames()
	var dialog: ConfirmationDialog = get_last_exclusive_window()
	check(file in dialog.dialog_text, dialog.dialog_text)
	dialog.get_cancel_button().pressed.emit()
	await frames(2)
	await _save_scene()


## With no thumbnail, which a headless editor cannot draw.
func _save_scene() -> void:
	EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)
	await frames(2)


func _from_disk(path: String) -> Resource:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func _saved_map(terrain: CdlodTerrain) -> CdlodHeightmap:
	var saved: CdlodTerrain = _from_disk(terrain.scene_file_path).instantiate()
	saved.queue_free()
	return saved.heightmap


func _import_grid(height: int) -> void:
	var header := "ncols 4\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
	FileAccess.open(GRID, FileAccess.WRITE).store_string(header + ("%d " % height).repeat(8))
	var project := EditorInterface.get_resource_filesystem()
	project.update_file(GRID)
	project.reimport_files([GRID])
	await frames(2)


func _on_a_worker(job: Callable) -> void:
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(job))
