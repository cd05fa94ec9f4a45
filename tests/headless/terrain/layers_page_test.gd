extends TestCase


func test_the_road_is_painted_with_and_without_textures():
	var page = load("res://pages/layers/layers.tscn").instantiate()
	add_child(page)
	push_key(get_viewport(), KEY_4)
	check_equal(page.get_statistics(), "6 m above rock")
	page.world.traveller.arrive(Vector3(4, 0, 60))
	check("above cobbles" in page.get_statistics())
	push_key(get_viewport(), KEY_T)
	check("above rock" in page.get_statistics())
	push_key(get_viewport(), KEY_T)
	check_equal(page.world.terrain.ground_layers.size(), 7)
