extends TestCase
## Meshes and maps on other threads, while the main one goes on with its frames.

const WORKERS := 8

var _terrain := CdlodTerrain.new()


func _ready() -> void:
	_terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(17, 17))
	_terrain.patch_size = 2
	add_child(_terrain)


func test_eight_workers_make_meshes() -> void:
	var eye := Vector3.UP * _terrain.get_height(Vector3.ZERO)
	var make := func() -> Array:
		var meshes := []
		for _turn in 10:
			meshes.append_array(_terrain.build_meshes(eye))
			for _bake in 64:
				meshes.append(_terrain.bake_mesh(3))
		return meshes
	var ids := {}
	for meshes: Array in await _on_workers(make):
		for mesh: ArrayMesh in meshes:
			ids[mesh.get_rid()] = true
			check_equal(mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX].size(), 9)
	check_equal(ids.size(), WORKERS * 10 * 128)


func test_eight_workers_make_meshes_and_drop_them() -> void:
	var make := func() -> int:
		var surfaces := 0
		for _turn in 1000:
			surfaces += _terrain.bake_mesh(4).get_surface_count()
		return surfaces
	await frames(2)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	check_equal((await _on_workers(make)).count(1000), WORKERS)
	await frames(2)
	check(Performance.get_monitor(Performance.OBJECT_COUNT) < objects + 100, "the meshes are freed")


func test_frames_do_not_starve_a_worker_that_makes_many_meshes() -> void:
	_terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(257, 257))
	_terrain.detail_range = 1000.0
	var worker := Thread.new()
	worker.start(_terrain.build_meshes.bind(Vector3.ZERO))
	while worker.is_alive():
		await frames()
	check_equal(worker.wait_to_finish().size(), 128 * 128)


func test_workers_set_the_map() -> void:
	var map := CdlodHeightmap.from_heights(Vector2i(2, 2), [3, 3, 3, 3])
	var swap := func() -> void:
		for _turn in 200:
			_terrain.heightmap = CdlodHeightmap.new()
			_terrain.sculpt(Vector3(9, 0, 9), 2.0, 1.0)
			_terrain.heightmap = map
	await _on_workers(swap)
	await physics_frames()
	var query := PhysicsRayQueryParameters3D.create(Vector3(0.1, 9, 0.2), Vector3(0.1, 0, 0.2))
	check_near(_terrain.get_world_3d().direct_space_state.intersect_ray(query).position.y, 3.0, 1e-4)


func test_workers_and_the_main_thread_reach_the_map_through_the_terrain() -> void:
	var map := _terrain.heightmap
	var read := func() -> int:
		var found := 0
		for _turn in 20_000:
			found += int(_terrain.heightmap == map)
		return found
	get_tree().process_frame.connect(func(): check_equal(_terrain.heightmap, map))
	check_equal((await _on_workers(read)).count(20_000), WORKERS)


## What `job` returns on each.
func _on_workers(job: Callable) -> Array:
	var threads := range(WORKERS).map(func(_index): return Thread.new())
	for thread: Thread in threads:
		thread.start(job)
	while threads.any(func(thread): return thread.is_alive()):
		await frames()
	return threads.map(func(thread): return thread.wait_to_finish())
