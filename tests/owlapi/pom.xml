<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names the jars that ./run fetches: the OWL API that Protégé 5.6 uses. Nothing is built from it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>stormchain</groupId>
  <artifactId>owlapi-saver</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>net.sourceforge.owlapi</groupId>
      <artifactId>owlapi-apibinding</artifactId>
      <version>4.5.29</version>
    </dependency>
  </dependencies>
</project>
