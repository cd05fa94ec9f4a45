# physics: GodotPhysics3D, Jolt Physics
extends TestCase
## Collision that is slow to build says so, once.

const Grounds := preload("grounds.gd")

var _is_jolt: bool = "Jolt" in ProjectSettings.get_setting("physics/3d/physics_engine")


func test_steep_coarse_ground_warns_under_jolt() -> void:
	var steep := func(x, z): return 100.0 * sin(x * 0.3) * cos(z * 0.3)
	_check_only_jolt_warns(Grounds.map_of(Vector2i(321, 257), steep, Vector2(30, 30)))


func test_real_mountains_warn_under_jolt() -> void:
	if shared_data_path("bigtujunga.tif").is_empty():
		skip("there is no bigtujunga.tif in QUADLAND_DATA")
		return
	_check_only_jolt_warns(CdlodHeightmap.load_file(shared_data_path("bigtujunga.tif")))


func test_a_huge_map_warns() -> void:
	var map := CdlodHeightmap.from_heights(Vector2i(4200, 4200), Grounds.filled(4200 * 4200, 1.0))
	expect_warning("set collision_radius")
	var terrain := Grounds.add_terrain(self, map)
	check_near(Grounds.solid_height(terrain, Vector3(2000.3, 0, 2000.4)), 1.0, 0.001)


func _check_only_jolt_warns(map: CdlodHeightmap) -> void:
	var terrain := CdlodTerrain.new()
	terrain.heightmap = map
	terrain.collision_radius = 200.0
	terrain.collision_targets = [terrain]
	add_child(terrain)
	var point := Vector3(7, terrain.get_height(Vector3(7, 0, 9)), 9)
	check_near(Grounds.solid_height(self, point), point.y, 0.05)
	terrain.free()

	if _is_jolt:
		expect_warning("set collision_radius")
	terrain = Grounds.add_terrain(self, map)
	check_near(Grounds.solid_height(self, point), point.y, 0.05)
