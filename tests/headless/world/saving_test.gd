extends TestCase
## Maps that are not all in memory, as resources: their recipes and their edits.

const Worlds := preload("worlds.gd")
const Files := preload("../heightmap/files.gd")
const EDITED := Rect2i(255, 250, 3, 1)
const EDITS: Array[float] = [0.1, NAN, -8848.86]


func test_every_kind_is_saved_small_and_comes_back_bit_for_bit() -> void:
	var kinds := Worlds.saveable_kinds()
	for kind: String in kinds:
		var map: CdlodHeightmap = kinds[kind]
		map.set_region(EDITED, EDITS)
		map.cell_size = Vector2(1.0 / 3.0, 7.0)
		map.memory_budget = 9
		for copy in [Worlds.reopened(map, "kind.res"), Worlds.reopened(map, "kind.tres"), map.duplicate()]:
			check_equal([copy.get_size(), copy.cell_size, copy.memory_budget], [map.get_size(), map.cell_size, 9], kind)
			check(Worlds.bytes_of(copy) == Worlds.bytes_of(map), kind)
			copy.set_region(EDITED, [1, 2, 3])
		check(is_nan(map.get_sample(256, 250)), "a copy's edits are its own")
		if kind in ["paged", "endless", "chain"]:
			check(FileAccess.get_file_as_bytes(Files.path_of("kind.res")).size() < 3000, kind)


func test_a_scene_keeps_one_base_for_the_maps_made_from_it() -> void:
	var level := Node3D.new()
	var base := Worlds.whole(Vector2i(20, 20))
	for map in [base, base.refined(2)]:
		var terrain := CdlodTerrain.new()
		terrain.heightmap = map
		terrain.origin_cell = Vector2i(3, -4)
		level.add_child(terrain, true)
		terrain.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	add_child(Worlds.reopened(scene, "level.tscn").instantiate())
	var terrains := get_child(0).get_children()
	terrains[0].heightmap.set_region(Rect2i(5, 5, 1, 1), [77.0])
	check_equal([terrains[1].heightmap.get_sample(10, 10), terrains[1].origin_cell], [77.0, Vector2i(3, -4)])


func test_a_callables_map_duplicates_and_saving_it_gives_an_error_and_keeps_its_edits() -> void:
	var map := Worlds.generated(Vector2i(300, 300))
	map.set_region(EDITED, EDITS)
	for is_deep in [false, true]:
		check(Worlds.bytes_of(map.duplicate(is_deep)) == Worlds.bytes_of(map))
	for file in ["generated.res", "generated.tres"]:
		expect_error("a map from a Callable cannot be saved")
		var saved: CdlodHeightmap = Worlds.reopened(map, file)
		expect_error("only its edits are left")
		check(Worlds.bytes_of(saved, EDITED) == Worlds.bytes_of(map, EDITED) and is_nan(saved.get_sample(0, 0)))
	check_equal(map.get_sample(1, 2), Worlds.height_at(1, 2))


func test_edits_outlast_a_source_that_is_missing_or_has_changed_its_size() -> void:
	var map := Worlds.paged(Worlds.whole(Vector2i(300, 300)), "moved.qland")
	map.set_region(EDITED, EDITS)
	var expected := Worlds.bytes_of(map)
	ResourceSaver.save(map, Files.path_of("edits.res"))
	DirAccess.rename_absolute(Files.path_of("moved.qland"), Files.path_of("away.qland"))
	for fault in ["no such file", "had 300 x 300 samples, and now has 9 x 9"]:
		expect_error(fault)
		ResourceSaver.save(_open("edits.res"), Files.path_of("edits.res"))
		Worlds.paged(Worlds.whole(Vector2i(9, 9)), "moved.qland")
	DirAccess.rename_absolute(Files.path_of("away.qland"), Files.path_of("moved.qland"))
	check(Worlds.bytes_of(_open("edits.res")) == expected)


func test_a_changed_recipe_is_refused() -> void:
	ResourceSaver.save(CdlodHeightmap.from_endless_noise(1234), Files.path_of("seed.tres"))
	var text := FileAccess.get_file_as_string(Files.path_of("seed.tres"))
	Files.write("seed.tres", text.replace('"seed": 1234', '"seed": 1235').to_utf8_buffer())
	expect_error("does not match its checksum")
	check_equal(_open("seed.tres").get_size(), Vector2i(2, 2))


## The file is never rewritten: a new format gets a new one. It is a refined crop of endless ground, edited throughout.
func test_saved_recipes_of_every_format_version_still_open() -> void:
	var endless := CdlodHeightmap.from_endless_noise(7)
	endless.set_region(Rect2i(1010, 2010, 1, 1), [900.0])
	var crop := endless.cropped(Rect2i(1001, 2002, 90, 90))
	crop.set_region(Rect2i(62, 62, 1, 1), [800.0])
	var expected := crop.refined(4, 0.3, 5)
	expected.set_region(EDITED, EDITS)
	var saved: CdlodHeightmap = load("res://fixtures/heightmaps/version_2_recipes.tres")
	check(Files.heights_of(saved).to_byte_array() == Files.heights_of(expected).to_byte_array())
	check_equal([saved.get_sample(36, 32), saved.get_sample(248, 248), saved.cell_size.x], [900.0, 800.0, 0.25])


func _open(file: String) -> CdlodHeightmap:
	return ResourceLoader.load(Files.path_of(file), "", ResourceLoader.CACHE_MODE_IGNORE)
