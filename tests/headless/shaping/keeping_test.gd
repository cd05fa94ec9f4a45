extends TestCase
## Edits in saved games, at peers, in resources and in files.

const Grounds := preload("../surface/grounds.gd")
const Worlds := preload("../world/worlds.gd")
const Files := preload("../heightmap/files.gd")
const SIZE := Vector2i(41, 41)
const FIXTURES := "res://fixtures/heightmaps/"


func test_a_peer_gets_the_same_bits_whatever_its_origin() -> void:
	var pair := [0, 1].map(func(_peer): return _terrain_of(CdlodHeightmap.from_endless_noise(3)))
	pair[0].origin_cell = Vector2i(1_000_000, -2_000_000)
	pair[1].origin_cell = Vector2i(999_900, -2_000_033)
	pair[0].sculpt(Vector3.ZERO, 6.0 * pair[0].heightmap.cell_size.x, -2.0)
	var crater: PackedByteArray = pair[0].heightmap.get_edits()
	var sent: int = pair[0].heightmap.get_revision()
	_work_on(pair[0])
	check(crater.size() < 1024 and pair[1].heightmap.apply_edits(crater))
	check(pair[1].heightmap.apply_edits(pair[0].heightmap.get_edits(sent)))
	var near := Rect2i(pair[0].sample_at(Vector3.ZERO) - SIZE, SIZE * 2)
	check(Worlds.bytes_of(pair[1].heightmap, near) == Worlds.bytes_of(pair[0].heightmap, near))
	check(pair[1].heightmap.get_edits() == pair[0].heightmap.get_edits())


func test_bad_bytes_and_revisions_are_refused() -> void:
	var map := _worked(Worlds.whole(SIZE))
	var other := Grounds.flat(SIZE.x)
	var edits := map.get_edits()
	for refusal in [["another map", edits], ["damaged", edits.slice(0, -1)], ["not a map's edits", PackedByteArray()]]:
		expect_error(refusal[0])
		check(not other.apply_edits(refusal[1]))
	for since in [-1, map.get_revision() + 1]:
		expect_error("CdlodHeightmap.get_edits: since_revision is %d" % since)
		check(map.get_edits(since).is_empty())
	check(other.apply_edits(other.get_edits()))
	check_equal([other.get_revision(), other.get_height_range()], [0, Vector2.ZERO])


func test_every_way_of_saving_keeps_paint_tint_and_buried_ground() -> void:
	for map: CdlodHeightmap in [
		Worlds.whole(SIZE), Worlds.whole(SIZE).derived(), _worked(Worlds.whole(SIZE)).derived()
	]:
		_worked(map)
		var copies := [Worlds.reopened(map, "worked.res"), Worlds.reopened(map, "worked.tres"), map.duplicate()]
		for copy: CdlodHeightmap in copies:
			check(copy.get_revision() == 0 and copy.apply_edits(map.get_edits(map.get_revision())))
		for copy: CdlodHeightmap in copies + [Worlds.paged(map, "worked.qland")]:
			check(_contents_of(copy) == _contents_of(map))


func test_a_derived_map_is_saved_small_and_follows_a_changed_base() -> void:
	var map := _worked(_saved_base(Worlds.whole(Vector2i(301, 301))).derived())
	var middle := Worlds.bytes_of(map, Rect2i(149, 149, 3, 3))
	ResourceSaver.save(map, Files.path_of("level.res"))
	check(FileAccess.get_file_as_bytes(Files.path_of("level.res")).size() < 8000)
	var base := Grounds.flat(301, 7.0)
	base.cell_size = Vector2(2, 2)
	_saved_base(base)
	map = _open("level.res")
	check_equal([map.get_sample(0, 0), map.cell_size.x, base.get_revision()], [7.0, 2.0, 0])
	check(Worlds.bytes_of(map, Rect2i(149, 149, 3, 3)) == middle)


func test_a_derived_maps_edits_outlast_a_base_that_is_missing_or_resized() -> void:
	var map := _worked(_saved_base(Worlds.whole(SIZE)).derived())
	var expected := _contents_of(map)
	ResourceSaver.save(map, Files.path_of("orphan.tres"))
	map = null
	DirAccess.remove_absolute(Files.path_of("base.res"))
	for fault in ["is missing", "had 41 x 41 samples, and now has 9 x 9"]:
		expect_warning(fault)
		var orphan := _open("orphan.tres")
		orphan.set_region(Rect2i(0, 0, 1, 1), [5.0])
		ResourceSaver.save(orphan, Files.path_of("orphan.tres"))
		_saved_base(Grounds.flat(9))
	_saved_base(Worlds.whole(SIZE))
	check(_contents_of(_open("orphan.tres")) == expected)


func test_a_terrain_warns_while_its_derived_map_has_lost_its_base() -> void:
	var base := _saved_base(Grounds.flat(41))
	var terrain := Grounds.add_terrain(self, base.derived())
	terrain.collision_enabled = false
	var is_warned := func(): return "The heightmap is blank" in "".join(terrain.get_warnings())
	ResourceSaver.save(terrain.heightmap, Files.path_of("level.res"))
	for side in [9, 41, 9]:
		base._set_data(Grounds.flat(side)._get_data())
		check_equal(is_warned.call(), side == 9)
	ResourceSaver.save(base)
	expect_warning("now has 9 x 9")
	terrain.heightmap = _open("level.res")
	check(is_warned.call())
	terrain.heightmap = base
	check(not is_warned.call())


func test_data_that_is_made_from_the_map_itself_does_not_keep_it_alive() -> void:
	var map := CdlodHeightmap.new()
	var watch: WeakRef = weakref(map)
	expect_error("it is made from itself")
	map._set_data(map.derived()._get_data())
	map = null
	check(watch.get_ref() == null)


## The files are never rewritten: a new format gets new ones.
func test_edits_and_marks_of_every_format_version_still_open() -> void:
	var expected := _contents_of(_worked(Worlds.whole(SIZE)))
	var map := Worlds.whole(SIZE)
	check(map.apply_edits(FileAccess.get_file_as_bytes(FIXTURES + "edits_version_1.bin")))
	for saved in [map, load(FIXTURES + "version_2_derived.tres"), load(FIXTURES + "version_1_painted.qland")]:
		check(_contents_of(saved) == expected)


func _terrain_of(map: CdlodHeightmap) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	add_child(terrain)
	return terrain


static func _work_on(terrain: CdlodTerrain) -> void:
	terrain.flatten(Vector3(0, 3, 0), 8.0, 0.9)
	terrain.carve_path([Vector3(-15, 1, 9), Vector3(12, 4, 11)], 3.0, 2.0, 3)
	terrain.paint(Vector3(2, 0, 8), 6.0, 17, 0.5)
	terrain.tint(Vector3(-4, 0, 0), 5.0, Color.ORANGE, 0.7)
	terrain.set_hole(Vector3(9, 0, -9), 4.0)


func _worked(map: CdlodHeightmap) -> CdlodHeightmap:
	var terrain := _terrain_of(map)
	_work_on(terrain)
	terrain.free()
	return map


## A paged file holds all that a map does, and the same map always gives the same bytes.
func _contents_of(map: CdlodHeightmap) -> PackedByteArray:
	check_equal(map.save_paged(Files.path_of("contents.qland")).wait(), OK)
	return FileAccess.get_file_as_bytes(Files.path_of("contents.qland"))


func _saved_base(map: CdlodHeightmap) -> CdlodHeightmap:
	ResourceSaver.save(map, Files.path_of("base.res"))
	map.take_over_path(Files.path_of("base.res"))
	return map


func _open(file: String) -> CdlodHeightmap:
	return ResourceLoader.load(Files.path_of(file), "", ResourceLoader.CACHE_MODE_IGNORE)
