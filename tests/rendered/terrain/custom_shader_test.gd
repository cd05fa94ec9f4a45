extends TestCase
## Users' own shaders, and the terrain's private copy of their material.

const Stage := preload("stage.gd")


func test_terrains_that_share_a_material_keep_their_own_ground_and_follow_its_changes() -> void:
	var stage := Stage.new(self, Stage.flat_map(17))
	var shared := stage.terrain.material
	var other := CdlodTerrain.new()
	other.heightmap = Stage.flat_map(9, 5.0)
	other.material = shared
	other.position.x = 20.0
	stage.add_child(other)
	stage.look_down(64.0)
	check_equal(Stage.count(await stage.picture(), Color.GREEN), 16 * 16 + 8 * 8)
	shared.set_shader_parameter("color", Vector3(0.0, 0.0, 1.0))
	check_equal(Stage.count(await stage.picture(), Color.BLUE), 16 * 16 + 8 * 8)
	check(shared.get_shader_parameter("_cdlod_heights") == null, "the user's material is left alone")


func test_an_include_of_ones_own_may_ask_for_holes() -> void:
	var files := {
		"holes.gdshaderinc": "void fragment() {\n#ifdef CDLOD_HOLES\nif (cdlod_is_hole(UV)) { discard; }\n#endif\n}\n",
		"ground.gdshaderinc": '#include "%s"\n#include "holes.gdshaderinc"\n' % Stage.INCLUDE_PATH,
		"ground.gdshader":
		(
			'shader_type spatial;\n#include "ground.gdshaderinc"\n'
			+ "void vertex() { cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }"
		),
	}
	for file: String in files:
		FileAccess.open("user://" + file, FileAccess.WRITE).store_string(files[file])
	var stage := Stage.new(self, Stage.flat_map(9))
	stage.terrain.material.shader = load("user://ground.gdshader")
	stage.look_down(8.0)
	check_equal(Stage.count(await stage.picture()), 0)
	stage.terrain.heightmap.set_region(Rect2i(4, 4, 1, 1), [NAN])
	check_near(Stage.count(await stage.picture()), 3 * 64, 20.0, "three cells, of 64 pixels each")


func test_new_code_arrays_changed_in_place_and_next_passes_reach_the_terrain() -> void:
	var stage := Stage.new(self, Stage.flat_map(17))
	var material := stage.terrain.material
	stage.look_down(8.0)
	await stage.picture()
	material.shader.code = (
		material
		. shader
		. code
		. replace("ALBEDO = color", "ALBEDO = vec3(mixes[0], mixes[1], 0.0)")
		. replace("render_mode unshaded;", "render_mode unshaded; uniform float mixes[2];")
	)
	var mixes := [1.0, 0.0]
	material.set_shader_parameter("mixes", mixes)
	check_near(await stage.color_at(Vector3.ZERO), Color.RED, 0.05)
	mixes[1] = 1.0
	material.set_shader_parameter("mixes", mixes)
	check_near(await stage.color_at(Vector3.ZERO), Color.YELLOW, 0.05)

	material.next_pass = Stage.material_of(Stage.PLAIN_CODE.replace("unshaded", "unshaded, blend_add"))
	material.next_pass.set_shader_parameter("color", Vector3(0.0, 0.0, 1.0))
	check_near(await stage.color_at(Vector3.ZERO), Color.WHITE, 0.05)
