package fakenetbox_test

import (
	"fmt"
	"log"
	"net/http/httptest"

	"vlanbench/fakenetbox"
)

func ExampleNew() {
	server, err := fakenetbox.New(fakenetbox.Inventory{
		VLANs: []fakenetbox.VLAN{{ID: 7, VID: 20, Name: "voice"}, {ID: 8, VID: 30, Name: "data"}},
	}, fakenetbox.Options{})
	if err != nil {
		log.Fatal(err)
	}
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, httptest.NewRequest("GET", "/api/ipam/vlans/?vid=20&fields=id,name", nil))
	fmt.Println(answer.Body)
	// Output: {"count":1,"next":null,"previous":null,"results":[{"id":7,"name":"voice"}]}
}
