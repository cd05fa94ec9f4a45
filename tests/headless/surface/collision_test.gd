# physics: GodotPhysics3D, Jolt Physics
extends TestCase

const Grounds := preload("grounds.gd")

var is_jolt: bool = "Jolt" in ProjectSettings.get_setting("physics/3d/physics_engine")
var tolerance := 0.05 if is_jolt else 0.001


## Under Godot Physics the collider is the surface moved back by 1/4096 of a cell along x and z.
func collider_height(terrain: CdlodTerrain, point: Vector3) -> float:
	var shift := Vector2.ZERO if is_jolt else terrain.heightmap.cell_size / 4096.0
	return terrain.get_height(point + terrain.global_basis * Vector3(shift.x, 0, shift.y))


func check_one_surface(terrain: CdlodTerrain, count := 1500) -> void:
	for point in Grounds.scatter(terrain, count):
		point.y = terrain.get_height(point)
		var hit := Grounds.probe(self, point)
		if check_equal(hit.get("collider"), terrain, str(point)):
			check_near(hit.position, Vector3(point.x, collider_height(terrain, point), point.z), tolerance)
		check_near(terrain.raycast(point + Vector3.UP * 50, Vector3.DOWN).position, point, 0.001)


func test_the_collider_is_the_surface_with_oblong_cells_on_a_moved_node() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.hills(Vector2i(101, 67), Vector2(1, 1.5)), Grounds.odd_place())
	check_one_surface(terrain)
	for height_scale: float in [2.5, -1.0, 0.0]:
		terrain.height_scale = height_scale
		terrain.rotate_y(1.0)
		terrain.scale.y *= 2.0
		await physics_frames()
		check_one_surface(terrain, 300)
	terrain.heightmap.cell_size = Vector2(0.05, 0.02)
	await physics_frames()
	check_one_surface(terrain, 300)


func test_a_checkerboard_agrees_inside_its_cells() -> void:
	var map := Grounds.map_of(Vector2i(41, 41), func(x, z): return 1.0 if (x + z) % 2 else -1.0, Vector2(4, 4))
	var terrain := Grounds.add_terrain(self, map)
	check_one_surface(terrain)
	var mesh: ArrayMesh = terrain.build_meshes(Vector3.ZERO)[0]
	var arrays := mesh.surface_get_arrays(0)
	for first in range(0, arrays[Mesh.ARRAY_INDEX].size(), 3):
		var middle := Vector3.ZERO
		for corner in 3:
			middle += arrays[Mesh.ARRAY_VERTEX][arrays[Mesh.ARRAY_INDEX][first + corner]] / 3.0
		check_near(terrain.get_height(middle), middle.y, 0.001)


func test_the_ground_beside_a_cliff_is_right() -> void:
	for step: float in [8.0, 19.0, 30.0, 1000.0]:
		var map := Grounds.map_of(Vector2i(65, 65), func(x, z): return sin(x * z) + (step if x + z > 61 else 0.0))
		var terrain := Grounds.add_terrain(self, map)
		for point in Grounds.scatter(terrain, 3000):
			point.y = terrain.get_height(point)
			if terrain.get_normal(point).y > 0.01:
				check_near(Grounds.solid_height(self, point), collider_height(terrain, point), tolerance)
		terrain.free()


func test_maps_of_any_size_are_solid_to_their_edges() -> void:
	for size: Vector2i in [Vector2i(2, 2), Vector2i(3, 3), Vector2i(34, 34), Vector2i(100, 37), Vector2i(600, 3)]:
		var terrain := Grounds.add_terrain(self, Grounds.hills(size))
		check_one_surface(terrain, 200)
		for corner: Vector2 in [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN, Vector2.ONE]:
			var point := corner * Vector2(size - Vector2i.ONE)
			var outwards := (corner - Vector2(0.5, 0.5)) * Vector2(0.02, 0.03)
			check(not Grounds.probe(self, Grounds.place_of(terrain, point - outwards)).is_empty())
			check(Grounds.probe(self, Grounds.place_of(terrain, point + outwards)).is_empty())
		terrain.free()


func test_edits_reach_every_terrain_by_the_next_physics_frame() -> void:
	var map := Grounds.hills(Vector2i(97, 97))
	var terrains := [
		Grounds.add_terrain(self, map), Grounds.add_terrain(self, map, Transform3D(Basis(), Vector3.RIGHT * 200))
	]
	for sample: Vector2i in [Vector2i(32, 32), Vector2i(31, 64), Vector2i(96, 96), Vector2i(0, 65)]:
		map.set_region(Rect2i(sample, Vector2i.ONE), [12.0])
	for point in Grounds.scatter(terrains[0], 40):
		terrains[0].sculpt(point, 9.0, -2.0)
	await physics_frames()
	terrains.map(check_one_surface)

	map.set_region(Rect2i(10, 10, 4, 4), Grounds.filled(16, 30.0))
	var top := Grounds.place_of(terrains[0], Vector2(11.3, 11.4))
	check(Grounds.solid_height(self, top) < 20.0, "edits wait for the frame")
	terrains[0].update_collision()
	check_near(Grounds.solid_height(self, top), 30.0, tolerance)


func test_holes_open_and_close() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(65))
	var whole := Rect2i(0, 0, 65, 65)
	for rect: Rect2i in [Rect2i(30, 30, 5, 5), Rect2i(0, 0, 40, 40), whole]:
		terrain.heightmap.set_region(rect, Grounds.filled(rect.get_area(), NAN))
		await physics_frames()
		for point in Grounds.scatter(terrain, 1000):
			check_equal(Grounds.probe(self, point).is_empty(), is_nan(terrain.get_height(point)))
	terrain.heightmap.set_region(whole, Grounds.filled(whole.get_area(), 1.0))
	await physics_frames()
	check_one_surface(terrain, 200)


func test_layers_and_the_switch_act_at_once() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	var point := Vector3(0.3, 0, 0.4)
	terrain.collision_layer = ~3
	terrain.set_collision_layer_value(2, true)
	terrain.set_collision_mask_value(32, true)
	check(Grounds.probe(self, point, 1).is_empty())
	check_equal(PhysicsServer3D.body_get_collision_mask(Grounds.probe(self, point, 2).rid), 1 + (1 << 31))
	check(terrain.get_collision_mask_value(32) and not terrain.get_collision_layer_value(1))
	terrain.collision_enabled = false
	check(Grounds.probe(self, point).is_empty())
	terrain.collision_enabled = true
	await physics_frames()
	check_equal(Grounds.probe(self, point).collider, terrain)


func test_the_physics_material_is_followed() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	terrain.physics_material = PhysicsMaterial.new()
	await physics_frames()
	terrain.physics_material.friction = 0.25
	terrain.physics_material.rough = true
	terrain.physics_material.bounce = 0.5
	await physics_frames()
	var body: RID = Grounds.probe(self, Vector3(0.3, 0, 0.4)).rid
	check_equal(PhysicsServer3D.body_get_param(body, PhysicsServer3D.BODY_PARAM_FRICTION), -0.25)
	check_equal(PhysicsServer3D.body_get_param(body, PhysicsServer3D.BODY_PARAM_BOUNCE), 0.5)


func test_a_large_map_is_spread_over_bodies() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(513 if is_jolt else 257))
	var bodies := {}
	for point in Grounds.scatter(terrain, 100):
		bodies[Grounds.probe(self, point).rid] = true
	check_equal(bodies.keys().map(PhysicsServer3D.body_get_shape_count), [64, 64, 64, 64])


func test_a_radius_keeps_ground_near_the_targets_only() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(1025), Grounds.odd_place())
	terrain.collision_radius = 40.0
	for spot in 6:
		var target := Node3D.new()
		target.position = Vector3(spot * 110 - 280, 900, 17)
		add_child(target)
		terrain.collision_targets.append(target)
	terrain.collision_targets.append(null)
	await physics_frames()
	check_solid_near(terrain, terrain.collision_targets.slice(0, 6))

	var survivor: Node3D = terrain.collision_targets[0]
	terrain.collision_targets.slice(1, 6).map(func(target): target.free())
	survivor.position.z = -250.0
	terrain.update_collision()
	check_solid_near(terrain, [survivor])
	for _step in 5:
		survivor.position.x += 23.0
		terrain.update_collision()
		check_solid_near(terrain, [survivor])

	terrain.sculpt(Vector3(200, 0, 17), 9.0, 5.0)
	survivor.position.z = 17.0
	survivor.position.x = 200.0
	terrain.update_collision()
	check_near(Grounds.solid_height(self, Vector3(200, 0, 17)), terrain.get_height(Vector3(200, 0, 17)), tolerance)
	terrain.collision_radius = 0.0
	await physics_frames()
	check_one_surface(terrain, 200)


func test_with_no_targets_the_radius_follows_the_viewers_or_the_camera() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(513))
	terrain.collision_radius = 20.0
	await physics_frames()
	check_solid_near(terrain, [])
	for viewer: Node3D in [Camera3D.new(), Node3D.new()]:
		viewer.position.x = 150.0 if viewer is Camera3D else -150.0
		add_child(viewer)
		if not viewer is Camera3D:
			terrain.viewers = [viewer]
		await physics_frames()
		check_solid_near(terrain, [viewer])


func check_solid_near(terrain: CdlodTerrain, targets: Array) -> void:
	for target: Node3D in targets:
		for turn in 30:
			var point := (
				target.position + Vector3.RIGHT.rotated(Vector3.UP, turn + 0.1) * terrain.collision_radius * 0.99
			)
			check(not Grounds.probe(self, point * Vector3(1, 0, 1)).is_empty())
	for point in Grounds.scatter(terrain, 500):
		var is_near := func(target):
			return Vector2(target.position.x - point.x, target.position.z - point.z).length() < 110
		check(targets.any(is_near) or Grounds.probe(self, point).is_empty())
