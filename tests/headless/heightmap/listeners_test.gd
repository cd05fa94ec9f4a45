extends TestCase
## What a `changed` handler or a destructor may do, and what other threads may be doing meanwhile.

const Files := preload("files.gd")
const FIRST := Rect2i(0, 0, 1, 1)

var _map := CdlodHeightmap.from_heights(Vector2i(2, 2), [1, 1, 1, 1])


## Calls back as the resource that holds it is freed.
class LastWords:
	var words: Callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			words.call()


func test_a_handler_drops_the_last_reference() -> void:
	var terrain := CdlodTerrain.new()
	add_child(terrain)
	for edit: Callable in [
		func(): _map.set_region(FIRST, [2]),
		func(): _map.set_cell_size(Vector2(2, 2)),
		func(): _map.set("cell_size", Vector2(2, 2)),
		func(): terrain.sculpt(Vector3.ZERO, 2.0, 1.0),
	]:
		_map = CdlodHeightmap.new()
		terrain.heightmap = _map
		var id := _map.get_instance_id()
		_map.changed.connect(func(): _map = null)
		_map.changed.connect(terrain.set_heightmap.bind(null))
		edit.call()
		check(not is_instance_id_valid(id))


func test_a_handler_frees_the_terrain_that_is_sculpting() -> void:
	var terrain := CdlodTerrain.new()
	terrain.heightmap = _map
	_map.changed.connect(func(): terrain.free())
	terrain.sculpt(Vector3.ZERO, 2.0, 1.0)
	check(not is_instance_valid(terrain))


func test_a_handler_reloads_the_map() -> void:
	var path := _save_and_load("handler.res")
	_map.changed.connect(_reload.bind(path), CONNECT_ONE_SHOT)
	_map.set_region(FIRST, [2])
	check_equal(Files.heights_of(_map), [1, 1, 1, 1])


func test_the_map_reloads_while_workers_edit_it() -> void:
	var path := _save_and_load("workers.res")
	var edit := func(_worker: int) -> void:
		for turn in 5000:
			_map.set_region(FIRST, [turn])
	var workers := WorkerThreadPool.add_group_task(edit, 4, -1, true)
	var is_busy := true
	while is_busy:
		is_busy = not WorkerThreadPool.is_group_task_completed(workers)
		_map.set_region(Rect2i(1, 1, 1, 1), [9])
		_reload(path)
		check_equal(_map.get_sample(1, 1), 1)
	WorkerThreadPool.wait_for_group_task_completion(workers)


## A message for each edit would overflow the engine's queue when workers fill a large map.
func test_workers_edits_between_two_frames_are_announced_once() -> void:
	var heard := []
	_map.changed.connect(func(): heard.append(_map.get_sample(0, 0)))
	for last: int in [100, 200]:
		var edit := func() -> void:
			for height in last + 1:
				_map.set_region(FIRST, [height])
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(edit))
		await frames(2)
	check_equal(heard, [100, 200])


func test_a_replaced_resource_calls_its_terrain_as_it_is_freed() -> void:
	var terrain := CdlodTerrain.new()
	add_child(terrain)
	var kinds := {heightmap = CdlodHeightmap, material = ShaderMaterial, physics_material = PhysicsMaterial}
	for property: String in kinds:
		var seen := []
		terrain.set(property, kinds[property].new())
		terrain.get(property).set_meta("last_words", LastWords.new())
		terrain.get(property).get_meta("last_words").words = func(): seen.append(terrain.get(property))
		terrain.set(property, null)
		check_equal(seen, [null], property)


func _save_and_load(file: String) -> String:
	ResourceSaver.save(_map, Files.path_of(file))
	_map = load(Files.path_of(file))
	return _map.resource_path


func _reload(path: String) -> void:
	ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)


func test_a_generator_drops_the_last_reference() -> void:
	for question in [["get_sample", [1, 1], 2.0], ["get_region", [Rect2i(0, 0, 1, 1)], PackedFloat32Array([2.0])]]:
		var holder := []
		var generate := func(_first, _step, count):
			holder.clear()
			var heights := PackedFloat32Array()
			heights.resize(count.x * count.y)
			heights.fill(2.0)
			return heights
		holder.append(CdlodHeightmap.from_generator(Vector2i(1025, 1025), generate, Vector2(0, 4)))
		var id: int = holder[0].get_instance_id()
		var ask := Callable(holder[0], question[0])
		check_equal(ask.callv(question[1]), question[2], question[0])
		check(not is_instance_id_valid(id), "the map has gone")
