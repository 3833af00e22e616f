package zoo_test
