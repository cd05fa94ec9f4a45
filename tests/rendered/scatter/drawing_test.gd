# renderers: forward_plus, mobile, gl_compatibility
# timeout: 300
extends TestCase

const Stage := preload("../terrain/stage.gd")

const SHRINKING_CODE := """
shader_type spatial;
render_mode unshaded;
#include "res://addons/quadland/shaders/scatter.gdshaderinc"
void vertex() { VERTEX *= cdlod_scatter_fade(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX); }
void fragment() { ALBEDO = vec3(1.0, 0.0, 0.0); }
"""

var stage := Stage.new(self, Stage.flat_map(257), Vector2i(128, 128))
var scatter := CdlodScatter.new()


func _ready():
	scatter.density = 0.004
	scatter.scale_range = Vector2.ONE
	scatter.meshes = [block(Color.RED)]
	stage.terrain.add_child(scatter)
	stage.look_down(128.0, Vector3(0, 10, 0))


func block(color: Color) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = Vector3(6, 2, 6)
	mesh.material = StandardMaterial3D.new()
	mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	mesh.material.albedo_color = color
	return mesh


func settled() -> Image:
	while scatter.is_loading():
		OS.delay_msec(1)
	return await stage.picture()


## The origins in view that are from `near` to `far` from the camera.
func origins(near := 0.0, far := INF) -> Array:
	var ids := scatter.get_instances(AABB(Vector3(-60, -50, -60), Vector3(120, 100, 120)))
	var all := Array(ids).map(func(id): return scatter.get_instance_transform(id).origin)
	var away := func(origin): return origin.distance_to(stage.camera.position)
	return all.filter(func(origin): return away.call(origin) >= near and away.call(origin) < far)


## How much of the middles of the blocks at these places has the colour.
func share(picture: Image, places: Array, color: Color) -> float:
	var count := 0
	for place: Vector3 in places:
		var corner := Vector2i(stage.camera.unproject_position(place)) - Vector2i.ONE
		count += Stage.count(picture.get_region(Rect2i(corner, Vector2i(3, 3))), color)
	return count / (9.0 * places.size())


func test_each_instance_has_its_level_and_the_last_fades_out():
	scatter.meshes = [block(Color.BLUE), block(Color.RED)]
	scatter.distances = [30, 70]
	var picture := await settled()
	keep_picture(picture, "scatter_levels")
	check_equal(share(picture, origins(0, 28), Color.BLUE), 1.0)
	check_equal(share(picture, origins(32, 50), Color.RED), 1.0)
	check_near(share(picture, origins(58, 64), Color.RED), 0.5, 0.3)
	check_equal(share(picture, origins(73), Color.GREEN), 1.0)
	check_equal(scatter.meshes[1].material.distance_fade_mode, BaseMaterial3D.DISTANCE_FADE_DISABLED)

	var uploaded: int = scatter.get_stats().uploaded_bytes
	scatter.meshes[1].material.albedo_color = Color.YELLOW
	while Stage.count(await stage.picture(), Color.YELLOW) == 0:
		pass
	check_equal(scatter.get_stats().uploaded_bytes, uploaded, "a still camera uploads nothing")


func test_a_shader_fades_through_the_include():
	scatter.material = ShaderMaterial.new()
	scatter.material.shader = Shader.new()
	scatter.material.shader.code = SHRINKING_CODE
	scatter.distances = [60]
	var picture := await settled()
	check_equal(share(picture, origins(0, 48), Color.RED), 1.0)
	check_near(share(picture, origins(54, 59), Color.RED), 0.35, 0.3)
	check_equal(share(picture, origins(60), Color.GREEN), 1.0)


func test_the_picture_follows_edits_the_origin_and_the_node():
	await settled()
	var felled: Vector3 = origins()[0]
	scatter.remove_instance(scatter.get_instances(AABB(felled, Vector3.ZERO))[0])
	check_equal(share(await settled(), [felled], Color.GREEN), 1.0)

	var uploaded: int = scatter.get_stats().uploaded_bytes
	stage.terrain.origin_cell = Vector2i(13, -7)
	stage.terrain.rotate_y(0.6)
	check_equal(share(await stage.picture(), origins(), Color.RED), 1.0, "in the very next frame")
	check_equal(scatter.get_stats().uploaded_bytes, uploaded)

	scatter.on_layers = 1
	await settled()
	var bare := origins(0, 25)
	stage.terrain.paint(Vector3.ZERO, 60.0, 3)
	check_equal(share(await settled(), bare, Color.GREEN), 1.0)

	scatter.render_layers = 2
	stage.camera.cull_mask = 1
	check_equal(Stage.count(await stage.picture(), Color.RED), 0)
	scatter.hide()
	await stage.picture()
	check_equal(scatter.get_stats().instances, 0)


func test_colors_vary_and_shadows_end_at_their_distance():
	scatter.meshes = [block(Color(0.5, 0.5, 0.5))]
	scatter.color_variation = 1.0
	scatter.sink = -8.0
	scatter.shadow_distance = 40.0
	stage.terrain.material = Stage.material_of(Stage.PLAIN_CODE.replace("render_mode unshaded;", ""))
	stage.environment.ambient_light_color = Color.BLACK
	stage.camera.far = 20.0
	stage.camera.position.y = 12.0
	var sun := stage.add_sun(Vector3(0.8, -1, 0))
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	# Mobile and Compatibility draw no shadow in the frame that makes the atlas.
	await settled()
	var picture := await stage.picture()
	keep_picture(picture, "scatter_shadows")
	var greys := origins().map(func(origin): return picture.get_pixelv(stage.camera.unproject_position(origin)).g)
	check(greys.max() - greys.min() > 0.15)
	var shadow_of := func(origin): return Vector3(origin.x + 7.0, 0, origin.z)
	check(share(picture, origins(0, 36).map(shadow_of), Color.BLACK) > 0.7)
	check_equal(share(picture, origins(46, 54).map(shadow_of), Color.BLACK), 0.0)


func test_a_glb_as_a_child_is_all_that_it_takes():
	var model := Node3D.new()
	for part in [["Tree_LOD0", Color.BLUE], ["Tree_LOD1", Color.RED]]:
		var node := MeshInstance3D.new()
		node.name = part[0]
		node.mesh = block(part[1])
		node.position.y = 3.0
		model.add_child(node)
	var document := GLTFDocument.new()
	var written := GLTFState.new()
	var read := GLTFState.new()
	document.append_from_scene(model, written)
	document.append_from_buffer(document.generate_buffer(written), "", read)
	model.free()
	model = document.generate_scene(read)
	model.position = Vector3(40, 0, 40)
	scatter.meshes = []
	scatter.distances = [30]
	scatter.add_child(model)
	scatter.paint(model.position, 16.0, 0.0)
	var picture := await settled()
	check_equal(share(picture, origins(0, 28), Color.BLUE), 1.0)
	check_equal(share(picture, origins(33, 60), Color.RED), 1.0)
	check_equal(share(picture, [model.position], Color.GREEN), 1.0, "the model itself is not drawn")
	model.reparent(stage)
	check_equal(share(await settled(), [model.position], Color.GREEN), 0.0)


func test_too_many_instances_give_a_warning_and_a_cap():
	expect_warning("drawn only to 35 m")
	scatter.density = 256.0
	scatter.distances = [10000]
	scatter.render_layers = 0
	await settled()
	check_near(scatter.get_stats().instances, 1_500_000, 700_000)
