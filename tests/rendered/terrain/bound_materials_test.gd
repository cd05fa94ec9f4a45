# renderers: forward_plus, mobile, gl_compatibility
# timeout: 300
extends TestCase
## Other materials that read the ground, through `bind_material` and `ground.gdshaderinc`.

const Stage := preload("stage.gd")
const Grounds := preload("../../headless/surface/grounds.gd")
const Worlds := preload("../../headless/world/worlds.gd")
const INCLUDE := '#include "res://addons/quadland/shaders/ground.gdshaderinc"\n'
const COUNT := 32

## Fills the view. A column is green if the ground at a point is as expected. Red is a wrong height; blue, the rest.
const JUDGE := """
render_mode unshaded, cull_disabled, depth_test_disabled;
uniform vec3 points[32];
uniform vec3 normals[32];
uniform float solid[32];
varying flat float first_height;
void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
	first_height = cdlod_height_at(points[0].xz);
}
void fragment() {
	int index = int(FRAGCOORD.x);
	vec2 at = points[index].xz;
	bool is_high = abs((index == 0 ? first_height : cdlod_height_at(at)) - points[index].y) < 0.002 || solid[index] < 0.0;
	bool is_turned = normals[index] == vec3(0.0) || distance(cdlod_normal_at(at), normals[index]) < 0.002;
	bool is_rest = is_turned && cdlod_has_ground_at(at) == (solid[index] > 0.0);
	ALBEDO = vec3(float(!is_high), float(is_high && is_rest), float(!is_rest));
}
"""

var _stage := Stage.new(self, null, Vector2i(COUNT, 4))
var _terrain := _stage.terrain
var _judge := _material_of("spatial", JUDGE)
var _quad := MeshInstance3D.new()


func _ready() -> void:
	_quad.mesh = QuadMesh.new()
	_quad.material_override = _judge
	_quad.extra_cull_margin = 10000.0
	_stage.camera.add_child(_quad)
	_terrain.material = null
	_terrain.visible = false
	_terrain.texture_budget = 8
	_terrain.bind_material(_judge)


func test_heights_are_those_of_queries_and_follow_a_crater_on_every_kind_of_map() -> void:
	_terrain.transform = Grounds.odd_place()
	_terrain.height_scale = 1.5
	var whole := Worlds.whole(Vector2i(330, 310))
	whole.cell_size = Vector2(1.5, 0.75)
	var endless := CdlodHeightmap.from_endless_noise()
	_stage.camera.far = 50.0
	for map: CdlodHeightmap in [whole, Worlds.paged(whole, "bound.qland"), whole.refined(2), endless]:
		_terrain.heightmap = map
		_terrain.origin_cell = Vector2i(8_000_000, -77) if map == endless else Vector2i(88, 101)
		_stage.camera.position = Vector3(31, _terrain.get_height(_terrain.position) + 2.0, -12)
		await until_loaded(_terrain)
		await _check_ground("as it was made")
		_terrain.sculpt(_terrain.position, 8.0, -3.0)
		await _check_ground("with a crater")


func test_normals_holes_and_edges_follow_the_node() -> void:
	_terrain.heightmap = Stage.map_of(Vector2i(41, 41), func(x, z): return 0.5 * x - 0.25 * z)
	_terrain.visible = true
	_terrain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	_terrain.transform = Grounds.odd_place()
	await _check_ground("on a plane", true)
	_terrain.rotate_y(1.0)
	_terrain.position.y += 500.0
	await _check_ground("moved", true)
	_terrain.heightmap.set_region(Rect2i(18, 18, 4, 4), Stage.filled(16, NAN))
	check(await _check_ground("with a hole") > 0)
	_terrain.heightmap = Stage.flat_map(6, 3.0)
	check(await _check_ground("past the edge") > 0)


func test_a_material_follows_its_last_terrain_until_it_is_unbound() -> void:
	_terrain.heightmap = Stage.flat_map(41, 3.0)
	await _check_level(3.0)
	var other := Grounds.add_terrain(_stage, Stage.flat_map(41, 7.0))
	other.visible = false
	other.bind_material(_judge)
	_terrain.unbind_material(_judge)
	await _check_level(7.0)
	_terrain.bind_material(_judge)
	other.free()
	await _check_level(3.0)
	_terrain.unbind_material(_judge)
	await _check_level(0.0)
	_terrain.bind_material(_judge)
	await _check_level(3.0)
	check(not _judge.get_shader_parameter("_cdlod_heights"), "nothing of ours would be saved")
	_terrain.heightmap = null
	await _check_level(0.0)
	_terrain.heightmap = Stage.flat_map(41, 4.0)
	await _check_level(4.0)
	_terrain.free()
	await _check_level(0.0)


func test_a_material_is_not_kept_alive_and_null_is_refused() -> void:
	_terrain.heightmap = Stage.flat_map(41, 3.0)
	var brief := ShaderMaterial.new()
	var watch: WeakRef = weakref(brief)
	_terrain.bind_material(brief)
	brief = null
	await _check_level(3.0)
	check_equal(watch.get_ref(), null)
	expect_error("CdlodTerrain.bind_material: material is null")
	_terrain.bind_material(null)


func test_particles_stand_on_the_ground() -> void:
	_quad.hide()
	_terrain.heightmap = Stage.flat_map(41, 30.0)
	var particles := GPUParticles3D.new()
	var code := "void process() { TRANSFORM = mat4(1.0); TRANSFORM[3].y = cdlod_height_at(vec2(0.0)); }"
	particles.process_material = _material_of("particles", code)
	particles.amount = 1
	particles.visibility_aabb = AABB().grow(100.0)
	particles.draw_pass_1 = BoxMesh.new()
	_terrain.bind_material(particles.process_material)
	_stage.add_child(particles)
	_stage.camera.position = Vector3(0, 30, 0.6)
	var is_there := false
	for _frame in 300:
		is_there = Stage.count(await _stage.picture()) < COUNT * 4
		if is_there:
			break
	check(is_there)


func test_the_terrains_own_shader_needs_no_binding() -> void:
	_quad.hide()
	_terrain.heightmap = Stage.flat_map(41, 3.0)
	_terrain.position.y = 4.0
	_terrain.show()
	var code := "ALBEDO = vec3(0.0, float(cdlod_height_at(vec2(1.0)) == 7.0), 0.0) * cdlod_normal(UV).y"
	_terrain.material = Stage.material_of(INCLUDE + Stage.PLAIN_CODE.replace("ALBEDO = color", code))
	_stage.look_down(2.0)
	check_equal(Stage.count(await _stage.picture(), Color.GREEN), COUNT * 4)


func _material_of(kind: String, code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type %s;\n%s%s" % [kind, INCLUDE, code]
	return material


## Checks the next frame against queries, on a spiral round the node. Gives the number of points with no ground.
func _check_ground(note: String, is_plane := false) -> int:
	var points := PackedVector3Array()
	var normals := PackedVector3Array()
	var solid := PackedFloat32Array()
	for index in COUNT:
		var point := _terrain.position + Vector3(0.1 + 0.31 * index, 0, 0).rotated(Vector3.UP, 2.4 * index)
		point.y = _terrain.get_height(point)
		solid.append(-1.0 if is_nan(point.y) else 1.0)
		normals.append(_terrain.get_normal(point) if is_plane else Vector3.ZERO)
		points.append(Vector3(point.x, 0.0 if is_nan(point.y) else point.y, point.z))
	await _check_judge(points, normals, solid, note)
	return solid.count(-1.0)


## A height of 0 stands for no ground.
func _check_level(height: float) -> void:
	var all := func(value: Vector3) -> PackedVector3Array: return range(COUNT).map(func(_index): return value)
	var solid := Stage.filled(COUNT, height)
	await _check_judge(all.call(Vector3(1, height, 2)), all.call(Vector3.UP), solid, "level at %s" % height)


func _check_judge(points: PackedVector3Array, normals: PackedVector3Array, solid: PackedFloat32Array, note: String):
	_judge.set_shader_parameter("points", points)
	_judge.set_shader_parameter("normals", normals)
	_judge.set_shader_parameter("solid", solid)
	var picture: Image = await _stage.picture()
	var colors := range(COUNT).map(func(x: int) -> String: return picture.get_pixel(x, 1).to_html(false))
	check_equal(Stage.count(picture, Color.GREEN), COUNT * 4, "%s: %s" % [note, colors])
