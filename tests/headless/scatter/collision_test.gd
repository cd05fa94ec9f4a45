# physics: GodotPhysics3D, Jolt Physics
extends TestCase

const Grounds := preload("../surface/grounds.gd")

const TREES := 2

var terrain: CdlodTerrain
var scatter := CdlodScatter.new()
var target := Node3D.new()


func _ready():
	add_child(target)
	terrain = Grounds.add_terrain(self, Grounds.map_of(Vector2i(9, 9), func(_x, _z): return 0.0, Vector2(100, 100)))
	terrain.collision_targets = [target]
	scatter.density = 0.02
	scatter.collision_shape = CylinderShape3D.new()
	scatter.collision_shape.height = 4.0
	scatter.collision_offset = Vector3.UP * 2.0
	scatter.collision_layer = TREES
	terrain.add_child(scatter)


func near(position: Vector3, reach := 20.0) -> PackedInt64Array:
	return scatter.get_instances(AABB(position - Vector3.ONE * reach, Vector3.ONE * 2 * reach))


func probe(id: int) -> Dictionary:
	return Grounds.probe(self, scatter.get_instance_transform(id).origin + Vector3(0.1, 0, 0.05), TREES)


func check_solid(ids: PackedInt64Array) -> void:
	check(ids.size() > 10)
	for id in ids:
		var hit := probe(id)
		if check(hit.get("collider") == scatter):
			check_equal(scatter.get_hit_instance(hit.rid, hit.shape), id)
			check_near(hit.position.y, (scatter.get_instance_transform(id) * Vector3(0, 4, 0)).y, 0.01)


func test_a_hit_names_its_instance_and_a_felled_one_is_gone():
	await physics_frames()
	check_solid(near(Vector3.ZERO))
	var id := near(Vector3.ZERO)[3]
	var stump := scatter.get_instance_transform(id).origin
	scatter.remove_instance(id)
	scatter.add_instance(Transform3D(Basis(), Vector3(3, 7, 3)))
	await physics_frames()
	check(Grounds.probe(self, stump, TREES).is_empty())
	check_solid(near(Vector3.ZERO))
	var ground := Grounds.probe(self, stump)
	check_equal(scatter.get_hit_instance(ground.rid, ground.shape), -1)


func test_solids_follow_the_targets_the_ground_and_the_origin():
	await physics_frames()
	var far := Vector3(300, 0, 0)
	check(probe(near(far)[0]).is_empty())
	target.position = far
	terrain.heightmap.set_region(Rect2i(7, 4, 1, 1), [-3.0])
	scatter.update_collision()
	check_solid(near(far))
	check(probe(near(Vector3.ZERO)[0]).is_empty())
	terrain.origin_cell = Vector2i(3, 0)
	terrain.rotate_y(1.0)
	target.position = Vector3.ZERO
	await physics_frames(2)
	check_solid(near(Vector3.ZERO))


func test_a_trunk_stops_a_character_which_can_tell_which_it_is():
	var id := near(Vector3.ZERO)[0]
	var tree := scatter.get_instance_transform(id)
	var walker := CharacterBody3D.new()
	walker.collision_mask = TREES
	walker.add_child(CollisionShape3D.new())
	walker.get_child(0).shape = SphereShape3D.new()
	walker.position = tree.origin + Vector3(2, 1, 0)
	add_child(walker)
	await physics_frames(2)
	var bump := walker.move_and_collide(Vector3.LEFT * 2.0)
	check_equal(scatter.get_hit_instance(bump.get_collider_rid(), bump.get_collider_shape_index()), id)
	check_near(walker.position.x - tree.origin.x, 0.5 + 0.5 * tree.basis.get_scale().x, 0.02)


func test_nothing_is_solid_without_a_shape_or_outside_the_tree():
	await physics_frames()
	var id := near(Vector3.ZERO)[0]
	var origin := scatter.get_instance_transform(id).origin
	terrain.remove_child(scatter)
	check(Grounds.probe(self, origin, TREES).is_empty())
	terrain.add_child(scatter)
	await physics_frames()
	check(not probe(id).is_empty())
	scatter.collision_shape = null
	await physics_frames()
	check(probe(id).is_empty())


func test_solid_instances_are_obstacles_in_a_navigation_bake():
	var region := NavigationRegion3D.new()
	add_child(region)
	terrain.reparent(region)
	terrain.navigation_enabled = true
	scatter.collision_shape.radius = 2.0
	scatter.density = 0.005
	var middle := Vector3(200, 0, 200)
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.filter_baking_aabb = AABB(middle - Vector3(20, 5, 20), Vector3(40, 10, 40))
	region.navigation_mesh = mesh
	var is_walkable := func(id: int) -> bool:
		var origin := scatter.get_instance_transform(id).origin
		for index in mesh.get_polygon_count():
			var corners := Array(mesh.get_polygon(index)).map(func(at): return mesh.vertices[at] - origin)
			if Geometry2D.is_point_in_polygon(Vector2.ZERO, corners.map(func(at): return Vector2(at.x, at.z))):
				return true
		return false
	var ids := Array(near(middle, 18.0))
	region.bake_navigation_mesh(false)
	check(ids.size() > 3 and mesh.get_polygon_count() > 10 and not ids.any(is_walkable))
	mesh.geometry_collision_mask = 1
	region.bake_navigation_mesh(false)
	check(ids.all(is_walkable))
