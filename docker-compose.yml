# NEO4J_PASSWORD=... docker compose up
services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of at least 8 characters}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - "127.0.0.1:7474:7474" # Neo4j Browser
      - "127.0.0.1:7687:7687" # Bolt
    volumes:
      - neo4j-data:/data

  viewer:
    build: .
    command: ["view", "--workspace", "/workspace", "--host", "0.0.0.0"] # inside its container
    ports:
      - "127.0.0.1:8501:8501"
    volumes:
      - ${STORMCHAIN_WORKSPACE:-./stormchain-workspace}:/workspace
    user: "${STORMCHAIN_USER:-1000:1000}" # the workspace's owner, since SQLite's readers write a small index file

volumes:
  neo4j-data:
