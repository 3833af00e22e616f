package fakenetbox

func serveGraphQL(r *request) *response { return r.lack("GraphQL") }
