extends TestCase
## Redot 26.3 has a type of Variant that gdext does not know. The stand-in says that a Projection is of that type.

const STRANGE = Projection.IDENTITY


func test_it_is_kept_as_data():
	var index = SpatialIndex2D.new()
	var id = index.add_ball(Vector2(5, 0), 1.0)
	index.set_data(id, STRANGE)
	check_equal(index.get_data(id), STRANGE)
	check_equal(index.raycast(Vector2.ZERO, Vector2.RIGHT).data, STRANGE)


func test_it_is_refused_where_a_value_is_read():
	expect_error("QuadTree.json_deserialize")
	check_equal(QuadTree.json_deserialize([STRANGE]), null)
	expect_error("cell_size")
	check_equal(CdlodHeightmap.load_buffer(PackedByteArray([0]), {"cell_size": STRANGE}), null)
	expect_error("viewers")
	var terrain = CdlodTerrain.new()
	terrain.set("viewers", [STRANGE])
	terrain.free()
