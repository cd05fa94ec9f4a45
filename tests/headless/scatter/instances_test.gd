extends TestCase

const Grounds := preload("../surface/grounds.gd")

const EVERYWHERE := AABB(Vector3.ONE * -1000, Vector3.ONE * 2000)
const FIXTURE := "res://fixtures/scenes/scatter_version_1.tscn"

var terrain: CdlodTerrain
var scatter := CdlodScatter.new()


func _ready():
	terrain = Grounds.add_terrain(self, Grounds.hills(Vector2i(101, 81)))
	scatter.density = 0.1
	terrain.add_child(scatter)


func transforms(ids := scatter.get_instances(EVERYWHERE)) -> Array:
	return Array(ids).map(scatter.get_instance_transform)


func near(position: Vector3, reach: float) -> PackedInt64Array:
	return scatter.get_instances(AABB(position - Vector3(reach, 500, reach), Vector3(reach, 500, reach) * 2))


func test_instances_stand_on_the_ground_by_the_rules():
	check_near(scatter.get_instances(EVERYWHERE).size(), 800, 30)
	scatter.slope_range = Vector2(10, 35)
	scatter.height_range = Vector2(3, -1)
	scatter.scale_range = Vector2(2, 3)
	scatter.sink = 0.25
	scatter.align_to_ground = 1.0
	var placed := transforms()
	check(placed.size() > 100)
	for transform: Transform3D in placed:
		var normal := terrain.get_normal(transform.origin)
		check_near(transform.origin.y + 0.25, terrain.get_height(transform.origin), 0.001)
		check_near(transform.origin.y + 0.25, 1.0, 2.001)
		check_near(rad_to_deg(normal.angle_to(Vector3.UP)), 22.5, 12.51)
		check_near(transform.basis.y.normalized(), normal, 0.001)
		check_near(transform.basis.get_scale().x, 2.5, 0.501)


func test_they_follow_the_terrains_transform_and_origin_cell_and_not_their_own():
	var ids := scatter.get_instances(EVERYWHERE)
	var before := transforms()
	scatter.position = Vector3(5, 6, 7)
	terrain.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(30, -4, 9))
	terrain.origin_cell = Vector2i(20, -300)
	check_equal(scatter.get_instances(EVERYWHERE), ids)
	for index in range(0, ids.size(), 20):
		var expected: Transform3D = terrain.transform * before[index].translated(Vector3(-20, 0, 300))
		check(scatter.get_instance_transform(ids[index]).is_equal_approx(expected))


func test_on_a_scaled_terrain_they_keep_their_size_and_their_density():
	scatter.scale_range = Vector2.ONE
	var id := scatter.get_instances(EVERYWHERE)[0]
	var before := scatter.get_instance_transform(id)
	terrain.scale = Vector3(3, 0.5, 2)
	check_near(scatter.get_instances(EVERYWHERE).size(), 4800, 100)
	check_near(scatter.get_instance_transform(id).origin, before.origin * terrain.scale, 0.001)
	check_near(scatter.get_instance_transform(id).basis.get_scale(), Vector3.ONE, 0.001)


func test_they_follow_digging_and_holes():
	var id := near(Vector3.ZERO, 3.0)[0]
	var before := scatter.get_instance_transform(id).origin
	terrain.sculpt(before, 12.0, -3.0)
	check_near(scatter.get_instance_transform(id).origin, before + Vector3.DOWN * 3.0, 0.1)
	terrain.heightmap.set_region(Rect2i(45, 35, 11, 11), Grounds.filled(121, NAN))
	check(near(Vector3.ZERO, 5.0).is_empty() and not scatter.has_instance(id))


func test_they_grow_on_the_chosen_layers_and_follow_paint():
	var all := Array(scatter.get_instances(EVERYWHERE))
	terrain.paint(Vector3.ZERO, 20.0, 3)
	var layers := Array(terrain.get_layers_at(transforms().map(func(transform): return transform.origin)))
	for mask in [1, 8, 9, 0]:
		scatter.on_layers = mask
		var expected := range(all.size()).filter(func(index): return mask & (1 << layers[index]))
		check_equal(scatter.get_instances(EVERYWHERE), expected.map(func(index): return all[index]))
	check(layers.count(0) > 50 and layers.count(3) > 50)


func test_the_inspector_names_the_layers_as_the_toolbar_does():
	var layers: Array[CdlodLayer] = [CdlodLayer.new(), CdlodLayer.new(), CdlodLayer.new()]
	layers[0].resource_name = "moss, wet"
	layers[1].albedo_texture = GradientTexture2D.new()
	layers[1].albedo_texture.resource_path = "res://gravel.png"
	terrain.ground_layers = layers
	var property = scatter.get_property_list().filter(func(each): return each.name == "on_layers")[0]
	check_equal(property.hint_string, "0 moss  wet,1 gravel,2 ")


func test_an_endless_world_is_as_precise_eight_million_cells_out():
	terrain.heightmap = CdlodHeightmap.from_endless_noise()
	terrain.origin_cell = Vector2i(8_000_000, -8_000_000)
	var placed := transforms(scatter.get_instances(AABB(Vector3(-20, 0, -20), Vector3(40, 2000, 40))))
	check_near(placed.size(), 160, 15)
	for transform: Transform3D in placed:
		check_near(transform.origin.y, terrain.get_height(transform.origin), 0.001)
	expect_error("one call takes at most 4000000")
	check_equal(scatter.get_instances(AABB(Vector3.ZERO, Vector3.ONE * 1e6)), [])


func test_paint_add_and_remove_survive_in_bytes_in_a_scene_and_in_a_duplicate():
	var untouched := scatter.get_instances(EVERYWHERE)
	check(scatter.get_edits().is_empty())
	scatter.paint(Vector3(20, 0, 0), 16.0, 0.0)
	check(near(Vector3(20, 0, 0), 5.0).is_empty())
	var felled := near(Vector3(-20, 0, 0), 5.0)[0]
	check(scatter.remove_instance(felled) and not scatter.remove_instance(felled))
	var place := Transform3D(Basis(Vector3.RIGHT, 0.3).scaled(Vector3.ONE * 2), Vector3(20, 9, 0))
	var planted := scatter.add_instance(place)
	check(scatter.get_instance_transform(planted).is_equal_approx(place))
	check_equal(near(Vector3(20, 0, 0), 5.0), [planted])

	var edited := scatter.get_instances(EVERYWHERE)
	var bytes := scatter.get_edits()
	var scene := PackedScene.new()
	scatter.owner = terrain
	scene.pack(terrain)
	ResourceSaver.save(scene, "user://scatter.tscn")
	for copy in [load("user://scatter.tscn").instantiate(), terrain.duplicate()]:
		check_equal(copy.get_child(0).get_instances(EVERYWHERE), edited)
		copy.free()
	check(scatter.apply_edits([]))
	check_equal(scatter.get_instances(EVERYWHERE), untouched)
	check(scatter.apply_edits(bytes))
	check_equal(scatter.get_instances(EVERYWHERE), edited)


func test_a_scene_of_format_1_has_the_instances_that_it_was_saved_with():
	terrain.heightmap = CdlodHeightmap.from_heights(Vector2i(3, 3), [0, 2, 5, 1, 4, 3, -2, 0, 9])
	terrain.heightmap.cell_size = Vector2(50, 40)
	scatter = load(FIXTURE).instantiate()
	terrain.add_child(scatter)
	check_equal(scatter.get_instances(EVERYWHERE), scatter.get_meta("ids"))
	check_near(transforms().map(func(transform): return transform.origin), scatter.get_meta("origins"), 1e-5)


func test_edits_of_a_later_format_are_refused_and_saved_again_untouched():
	scatter.paint(Vector3.ZERO, 5.0, 0.0)
	var later := scatter.get_edits()
	later[4] = 2
	expect_error("format 2")
	check(not scatter.apply_edits(later) and near(Vector3.ZERO, 1.5).is_empty())
	var loaded := CdlodScatter.new()
	expect_error("format 2")
	loaded.set("_edits", later)
	check_equal(loaded.get("_edits"), later)
	loaded.free()


func test_bad_input_gives_one_error_and_changes_nothing():
	var before := transforms()
	var values := {
		"density": -1.0,
		"clumping": 2.0,
		"clump_size": 0.0,
		"coverage": NAN,
		"slope_range": Vector2(0, 91),
		"height_range": Vector2(NAN, 0),
		"scale_range": Vector2(0, 1),
		"align_to_ground": -0.5,
		"sink": INF,
		"color_variation": 1.5,
		"cast_shadow": 4,
		"shadow_distance": -1.0,
		"collision_offset": Vector3.INF,
		"collision_radius": NAN,
		"distances": PackedFloat32Array([10, INF]),
		"meshes": [Curve.new()],
	}
	for property in values:
		var value = scatter.get(property)
		expect_error("CdlodScatter.set_" + property)
		scatter.set(property, values[property])
		check_equal(scatter.get(property), value)
	for call in [
		["area is", scatter.get_instances.bind(AABB(Vector3.INF, Vector3.ONE))],
		["id is 7", scatter.get_instance_transform.bind(7)],
		["no ground", scatter.add_instance.bind(Transform3D(Basis(), Vector3(51, 0, 0)))],
		["must be finite, with a scale", scatter.add_instance.bind(Transform3D().scaled(Vector3.ZERO))],
		["amount is 2", scatter.paint.bind(Vector3.ZERO, 5.0, 2.0)],
		["radius is 0", scatter.paint.bind(Vector3.ZERO, 0.0, 0.0)],
		["the most is 4096", scatter.paint.bind(Vector3.ZERO, INF, 0.0)],
		["not from a scatter", scatter.apply_edits.bind("trees".to_utf8_buffer())],
	]:
		expect_error(call[0])
		call[1].call()
	check(scatter.get_edits().is_empty() and transforms() == before)


func test_warnings_name_what_is_missing_and_the_cap():
	check("nothing to draw" in scatter.get_warnings()[0])
	scatter.meshes = [BoxMesh.new()]
	check_equal(scatter.get_warnings(), [])
	scatter.density = 100.0
	scatter.distances = [5000]
	check("drawn only to 56 m" in scatter.get_warnings()[0])
	var twin := CdlodScatter.new()
	twin.add_child(MeshInstance3D.new())
	twin.get_child(0).mesh = BoxMesh.new()
	check("child of a CdlodTerrain" in twin.get_warnings()[0])
	check_equal(twin.get_instances(EVERYWHERE), [])
	terrain.add_child(twin)
	check("same seed" in twin.get_warnings()[0])
