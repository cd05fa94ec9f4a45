# physics: GodotPhysics3D, Jolt Physics
extends TestCase

const Grounds := preload("grounds.gd")
const POINT := Vector3(0.3, 0, 0.4)
const SCENE_PATH := "user://surface_life_cycle.tscn"


func check_ground(terrain: CdlodTerrain, height: float) -> void:
	var point := terrain.global_position + POINT
	check_near(terrain.get_height(point), height, 1e-5)
	check_near(Grounds.solid_height(terrain, point), height, 0.001)
	check_equal(Grounds.probe(terrain, point).get("collider"), terrain)


func test_a_hidden_or_paused_terrain_stays_solid_and_follows_edits() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	terrain.hide()
	terrain.process_mode = Node.PROCESS_MODE_DISABLED
	terrain.heightmap.set_region(Rect2i(0, 0, 9, 9), Grounds.filled(81, 2.0))
	await physics_frames()
	check_ground(terrain, 2.0)


func test_collision_follows_a_new_parent_into_another_world() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9, 1.0))
	var parent := Node3D.new()
	parent.position.y = 5.0
	add_child(parent)
	terrain.reparent(parent, false)
	check_ground(terrain, 6.0)
	parent.position.y = 7.0
	await physics_frames()
	check_ground(terrain, 8.0)

	parent.remove_child(terrain)
	check(Grounds.probe(self, POINT).is_empty())
	terrain.heightmap.set_region(Rect2i(0, 0, 9, 9), Grounds.filled(81, 3.0))
	await physics_frames()
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	viewport.add_child(terrain)
	check_ground(terrain, 3.0)
	check(Grounds.probe(self, POINT).is_empty())
	# The engine complains if the old world goes while the viewport is still in it.
	var old_world := viewport.find_world_3d()
	viewport.own_world_3d = false
	check(terrain.get_world_3d() != old_world)
	await physics_frames()
	check_equal(Grounds.probe(self, POINT).get("collider"), terrain)


func test_a_duplicate_stands_alone() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9, 1.0))
	terrain.height_scale = 2.0
	var twin: CdlodTerrain = terrain.duplicate()
	twin.position.x = 100.0
	add_child(twin)
	terrain.free()
	await physics_frames()
	check_ground(twin, 2.0)
	check_equal(twin.get_child_count(true), 0)
	check(Grounds.probe(self, POINT).is_empty())


func test_a_saved_scene_loads_on_a_thread() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9, 1.5))
	var target := Node3D.new()
	terrain.add_child(target)
	target.owner = terrain
	terrain.collision_targets = [target]
	terrain.collision_radius = 12.0
	terrain.collision_layer = 6
	terrain.height_scale = 2.0
	var scene := PackedScene.new()
	scene.pack(terrain)
	check_equal(ResourceSaver.save(scene, SCENE_PATH), OK)
	terrain.free()

	scene = load_on_a_thread(SCENE_PATH)
	var thread := Thread.new()
	thread.start(scene.instantiate)
	var loaded: CdlodTerrain = thread.wait_to_finish()
	DirAccess.remove_absolute(SCENE_PATH)
	add_child(loaded)
	await physics_frames()
	check_equal(
		[loaded.collision_targets, loaded.collision_radius, loaded.collision_layer], [loaded.get_children(), 12, 6]
	)
	check_ground(loaded, 3.0)


func test_the_map_can_be_swapped_and_cleared() -> void:
	var first := Grounds.flat(129, 1.0)
	var terrain := Grounds.add_terrain(self, first)
	terrain.heightmap = Grounds.flat(9, 2.0)
	first.set_region(Rect2i(0, 0, 129, 129), Grounds.filled(129 * 129, 4.0))
	await physics_frames()
	check_ground(terrain, 2.0)
	check(Grounds.probe(self, Vector3(30.3, 0, 0.4)).is_empty())
	terrain.heightmap = first
	await physics_frames()
	check_ground(terrain, 4.0)
	terrain.heightmap = null
	await physics_frames()
	check(is_nan(terrain.get_height(POINT)) and Grounds.probe(self, POINT).is_empty())
	check_equal(first.get_reference_count(), 1)


func test_a_script_on_the_node_does_not_stop_it() -> void:
	var script := GDScript.new()
	script.source_code = "extends CdlodTerrain\nfunc _enter_tree(): pass\nfunc _physics_process(_d): update_collision()"
	script.reload()
	var terrain: CdlodTerrain = script.new()
	add_child(terrain)
	terrain.heightmap = Grounds.flat(9, 1.0)
	await physics_frames(2)
	check_ground(terrain, 1.0)


func test_terrains_come_and_go_without_a_leak() -> void:
	var counts := []
	for _round in 4:
		for _terrain in 20:
			var terrain := Grounds.add_terrain(self, Grounds.flat(129))
			terrain.sculpt(Vector3.ZERO, 5.0, 1.0)
			terrain.queue_free()
		await frames(3)
		counts.append([Performance.get_monitor(Performance.OBJECT_COUNT), OS.get_static_memory_usage()])
	check_equal(counts[3][0], counts[1][0])
	check(counts[3][1] - counts[1][1] < 50_000, str(counts))
	check_equal(get_tree().physics_frame.get_connections(), [])
