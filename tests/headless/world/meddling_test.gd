extends TestCase
## A generator should touch no node. One that does so on the main thread still finds them free to call.

const Grounds := preload("../surface/grounds.gd")

var terrain: CdlodTerrain
var scatter: CdlodScatter
var target := Node3D.new()
## What the generator does on its next call.
var _meddle := Callable()


func _ready():
	add_child(target)


func test_it_may_call_both_nodes_during_any_of_their_work():
	var works := {
		"the terrain's collision": func(): terrain.update_collision(),
		"the terrain's patches": func(): terrain.get_stats(),
		"the scatter's collision": func(): scatter.update_collision(),
		"a bake": _bake,
		"a physics frame": physics_frames.bind(2),
	}
	for work: String in works:
		_plant()
		_meddle = _call_both
		await works[work].call()
		check_equal([terrain.collision_mask, scatter.sink], [6, 0.25], work)
		await physics_frames(2)
		check_near(Grounds.solid_height(self, Vector3(0.3, 0, 0.2)), 3.0, 0.01, work)
		terrain.free()


func test_it_may_take_the_nodes_out_of_the_world():
	for is_terrains_work in [true, false]:
		_plant()
		_meddle = remove_child.bind(terrain)
		(terrain if is_terrains_work else scatter).update_collision()
		await physics_frames(2)
		check_equal(_solids_near_the_target(), [])
		add_child(terrain)
		await physics_frames(2)
		check(terrain in _solids_near_the_target() and scatter in _solids_near_the_target())
		terrain.free()


func _plant():
	terrain = CdlodTerrain.new()
	terrain.collision_targets = [target]
	terrain.collision_radius = 16.0
	terrain.navigation_enabled = true
	add_child(terrain)
	scatter = CdlodScatter.new()
	scatter.collision_shape = CylinderShape3D.new()
	scatter.collision_layer = 2
	terrain.add_child(scatter)
	terrain.heightmap = CdlodHeightmap.from_generator(Vector2i(1025, 1025), _heights, Vector2(0, 5))


func _heights(_first: Vector2i, _step: int, count: Vector2i) -> PackedFloat32Array:
	if OS.get_thread_caller_id() == OS.get_main_thread_id() and _meddle.is_valid():
		var meddle := _meddle
		_meddle = Callable()
		meddle.call()
	return Grounds.filled(count.x * count.y, 3.0)


func _call_both():
	terrain.collision_mask = 6
	scatter.sink = 0.25
	for node in [terrain, scatter]:
		node.get_stats()
		node.is_loading()
		node.update_collision()


## Only the scatter is in the bake's mask, so it is the one that reads the ground.
func _bake():
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.geometry_collision_mask = scatter.collision_layer
	mesh.filter_baking_aabb = AABB(Vector3.ONE * -20, Vector3.ONE * 40)
	NavigationServer3D.parse_source_geometry_data(mesh, NavigationMeshSourceGeometryData3D.new(), self)


func _solids_near_the_target() -> Array:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	query.shape.size = Vector3.ONE * 30
	var hits := target.get_world_3d().direct_space_state.intersect_shape(query, 256)
	return hits.map(func(hit): return hit.collider)
